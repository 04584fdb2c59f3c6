"""The results file, which a run may extend, but never replaces with less unless it is told to."""

from collections.abc import Iterable, Sequence, Set
from pathlib import Path

import msgspec

from calibreport.elicit.asking.store import Store, fingerprint
from calibreport.elicit.rows import ROW_FIELDS, Row
from calibreport.errors import InputError
from calibreport.replacing import replace_file
from calibreport.text import counted, listed

_BROKE_DOWN = "too many calls failed. Run the same command to try them again."


class Output:
    """`origins` fingerprint all that decides the rows, one an attempt. `slices` are kept fields."""

    def __init__(
        self, path: Path, store: Store, origins: Set[str], slices: Iterable[str], *, replace: bool
    ) -> None:
        self._path, self._store, self._origins = path, store, origins
        self._fields, self._replace = {*ROW_FIELDS, *slices}, replace

    def check(self) -> list[Row]:
        """The rows that this run must give again. Refuses a file that holds any others."""
        content = self._content()
        if self._replace or not content.strip():
            return []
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
            rows: list[Row] = msgspec.json.Decoder().decode_lines(content)
            if not (dropped := sorted(rows[0].keys() - self._fields)):
                return rows
            reason = f"holds {listed(dropped)}, which this run would drop without --keep"
        raise InputError(f"{self._path} {reason}. Name another file, or add --replace.")

    def shortfall(self, rows: Sequence[Row], failed: Set[str], *, broke_down: bool) -> str | None:
        """Why these rows are less than the file holds, and the remedy. None if they are not.

        `failed` has the id of each question for which a call failed.
        """
        earlier = self.check()  # Again, since hours may have passed.
        if self._replace:
            # What the user agreed to have in place of the file was a run that works.
            return _BROKE_DOWN if broke_down and self._content().strip() else None
        before, now = _graded(earlier), _graded(rows)
        if lost := {question for question, _, _ in before - now} & failed:
            if broke_down:
                return _BROKE_DOWN
            return (
                f"calls failed for {counted(len(lost), 'question')} that it has grades for. Run the"
                " same command to try them again, or add --replace to do without them."
            )
        if gone := {str(row["variant"]) for row in earlier} - {row["variant"] for row in rows}:
            return f"this run has no {listed(sorted(gone))}. Add --replace to do without."
        if 2 * len(now) < len(before):
            return (
                f"it has {len(before):,} graded rows, and this run only {len(now):,}."
                " Add --replace to take them."
            )
        return None

    def write(self, rows: Sequence[Row]) -> None:
        content = msgspec.json.Encoder().encode_lines(rows)
        self._store.put(_record_of(content), self._origins)
        replace_file(self._path, content)

    def _content(self) -> bytes:
        return self._path.read_bytes() if self._path.exists() else b""


def _graded(rows: Iterable[Row]) -> set[tuple[object, object, object]]:
    graded = (row for row in rows if row["correct"] is not None)
    return {(row["id"], row["variant"], row.get("attempt", 1)) for row in graded}


def _record_of(content: bytes) -> str:
    # Git may have changed the line endings.
    return f"wrote {fingerprint(content.splitlines())}"
