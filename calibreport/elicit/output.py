"""The results file, which a run may extend but whose other results it never overwrites."""

from collections.abc import Iterable, Mapping, Set
from pathlib import Path

import msgspec

from calibreport.elicit.store import Store, fingerprint
from calibreport.errors import InputError


class Output:
    """`origins` fingerprint everything that decides the rows, one for each attempt."""

    def __init__(self, path: Path, store: Store, origins: Set[str], *, replace: bool) -> None:
        self._path, self._store, self._origins, self._replace = path, store, origins, replace

    def check(self) -> None:
        """Refuse unless the file is empty, or this run will give all of its results again."""
        content = self._path.read_bytes() if self._path.exists() else b""
        if self._replace or not content.strip():
            return
        earlier = self._store.get(_record_of(content), set[str])
        if earlier is None:
            reason = "was not written by a run that can be resumed here"
        elif lost := len(earlier - self._origins):
            reason = (
                f"holds results that this run would not give ({lost} of {len(earlier)} answers):"
                " the questions, model, settings, prompt or judge differ, or the limit or"
                " attempts are lower"
            )
        else:
            return
        raise InputError(f"{self._path} {reason}. Name another file, or add --replace.")

    def write(self, rows: Iterable[Mapping[str, object]]) -> None:
        self.check()  # Again, since hours may have passed.
        content = msgspec.json.Encoder().encode_lines(rows)
        self._store.put(_record_of(content), self._origins)
        target = self._path.resolve()
        draft = target.with_name(f".{target.name}.part")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _record_of(content: bytes) -> str:
    # Git may have changed the line endings.
    return f"wrote {fingerprint(content.splitlines())}"
