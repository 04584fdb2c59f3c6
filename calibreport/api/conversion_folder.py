"""A folder of converted runs: which file is whose, and what a new file must not lose."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from calibreport.answers import RunName
from calibreport.errors import InputError
from calibreport.folder import Update
from calibreport.grouping import grouped
from calibreport.ids import ROW_KEYS, id_lines, keys_of
from calibreport.parallel.scheduler import scheduled
from calibreport.parallel.workers import Workers
from calibreport.read.mapping.roles import KEPT, NAMES
from calibreport.read.values.columns import Array, hashed, mixed, per_distinct
from calibreport.read.values.grades import PRESUMED_WRONG
from calibreport.text import clean, counted, listed

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_NO_ATTEMPT = -1
_BYTES_A_SECOND = 150e6
# A file and its replacement mostly have the same ids.
_keys_of = lru_cache(maxsize=1)(keys_of)


def file_names(runs: Sequence[RunName], folder: Path) -> list[str]:
    """A relative path for each run: the one it has in `folder`, or one that no other run has.

    Paths that differ only in case count as one, since the folder may be checked out anywhere.
    """
    paths = (path.relative_to(folder).as_posix() for path in sorted(folder.glob("*/*.jsonl")))
    present = grouped((name.lower(), name) for name in paths)
    names, taken = [], set()
    for run in runs:
        plain, marked = _choices(run)
        alike = present[plain.lower()]
        holders = {name: _run_in(folder / name) for name in (*alike, *present[marked.lower()])}
        own = [name for name, holder in holders.items() if holder == run]
        is_taken = plain.lower() in taken or any(holders[name] or name != plain for name in alike)
        names.append(own[0] if own else marked if is_taken else plain)
        taken.add(names[-1].lower())
    return names


def check_nothing_is_lost(update: Update, workers: Workers) -> None:
    """Refuse if a staged file holds less than the one that it would replace."""
    pairs = [(update.folder / name, update.staging / name) for name in update.changed()]
    costs = [old.stat().st_size / _BYTES_A_SECOND for old, _ in pairs]
    found = list(scheduled(_loss, pairs, costs, "Checking", workers))
    losses = [
        f"{clean(str(old))} would lose {loss}."
        for (old, _), loss in zip(pairs, found, strict=True)
        if loss
    ]
    if losses:
        more = [f"So would {counted(len(losses) - 5, 'more file')}."] if losses[5:] else []
        fix = (
            "Convert the earlier results together with these, name this run apart with "
            "--set variant=NAME or --set benchmark=NAME, or replace it with --force."
        )
        raise InputError("\n".join([*losses[:5], *more, fix]))


def record_origins(update: Update, origins: Mapping[str, str], *, force: bool) -> None:
    """Note each staged file's origin, which is empty unless its run's name is a stand-in.

    /a/final and /b/final are both shown as "final", and must not replace each other.
    """
    for name, origin in origins.items():
        earlier = update.origins.pop(name, origin)
        if earlier != origin and (update.folder / name).exists() and not force:
            raise InputError(
                f"{clean(str(update.folder / name))} holds another run, whose path or address "
                "ends like this one's. Name this run with --set model=NAME, or replace that one "
                "with --force."
            )
        if origin:
            update.origins[name] = origin


def _loss(old_and_new: tuple[Path, Path]) -> str | None:
    old, new = map(_Rows, old_and_new)
    return old.missing_from(new)


def _choices(run: RunName) -> tuple[str, str]:
    """The run's usual path, and the one that marks it off from runs with a similar name."""
    parts = [run.benchmark, run.model, *filter(None, [run.variant])]
    stem = f"{_safe(run.benchmark)}/{'--'.join(map(_safe, parts[1:]))}"
    marked = f"{stem}-{hashlib.sha256(repr(run).encode()).hexdigest()[:8]}.jsonl"
    is_lossy = any(_safe(part) != part.replace("/", "_") for part in parts)
    return marked if is_lossy else f"{stem}.jsonl", marked


def _safe(name: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9._+-]+", "_", name)[:80].strip("._-") or "run"
    return f"_{safe}" if _RESERVED.fullmatch(safe) else safe


def _first_row(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(file.readline(), type=dict[str, Any])
    except (OSError, ValueError, RecursionError):
        return {}


def _run_in(path: Path) -> RunName | None:
    row = _first_row(path)
    if "model" in row and "benchmark" in row:
        return RunName(row["model"], row["benchmark"], row.get("variant"))
    return None


class _Row(msgspec.Struct, gc=False):
    id: int | str
    correct: bool | str | None
    confidence: float | None
    attempt: int | None = None


class _Rows:
    """A file that `convert` wrote."""

    def __init__(self, path: Path) -> None:
        first = _first_row(path)
        nested = first.pop(KEPT) if isinstance(first.get(KEPT), dict) else {}
        self.kept = {*first, *nested} - (NAMES.keys() - {"response"})
        rows = msgspec.json.Decoder(_Row).decode_lines(path.read_bytes())
        self.questions = _keys_of(id_lines([row.id for row in rows]))
        self.attempts = per_distinct([row.attempt for row in rows], _attempt, np.int64)
        self.grades = per_distinct([row.correct for row in rows], _grade, np.uint64)
        self.confidences = np.array([row.confidence for row in rows], np.float64)
        self.is_graded = (self.grades != _grade(None)) & (self.grades != _grade(PRESUMED_WRONG))
        self.has_id = self.questions >= ROW_KEYS

    def missing_from(self, new: "_Rows") -> str | None:
        """The first kind of thing that this file has and `new` lacks, in words."""
        if not (self._has_the_rows_of(new) and new.is_graded[self.is_graded].all()):
            questions = np.unique(self.questions[self.has_id])
            if lost := _missing(questions, new.questions):
                return f"{lost:,} of its {counted(len(questions), 'question')}"
            own, theirs = self._answers(new), new._answers(self)
            if lost := _missing(own[self.has_id], theirs):
                return counted(lost, "attempt")
            if lost := _missing(own[self.has_id & self.is_graded], theirs[new.is_graded]):
                return f"the grades of {counted(lost, 'answer')}"
        # Rows with no id are known only by what they say.
        if (unnamed := self.is_graded & ~self.has_id).any() and (
            lost := _missing(self._values()[unnamed], new._values()[new.is_graded])
        ):
            return f"{counted(lost, 'answer')} with no id, whose like the new rows lack"
        if (lost := self._stated() - new._stated()) > 0:
            return f"the confidences of {counted(lost, 'answer')}"
        if fields := sorted(self.kept - new.kept):
            return f"what --keep gave it: {listed(fields)}"
        return None

    def _has_the_rows_of(self, other: "_Rows") -> bool:
        pairs = (self.questions, other.questions), (self.attempts, other.attempts)
        return all(np.array_equal(*pair) for pair in pairs)

    def _answers(self, other: "_Rows") -> Array:
        """A key for each question and attempt. No attempt means the first, which may be 0 or 1."""
        first = 0 if (self.attempts == 0).any() or (other.attempts == 0).any() else 1
        attempts = np.where(self.attempts == _NO_ATTEMPT, first, self.attempts)
        return mixed(self.questions, attempts.astype(np.uint64))

    def _values(self) -> Array:
        return mixed(self.grades, np.nan_to_num(self.confidences, nan=-1).view(np.uint64))

    def _stated(self) -> int:
        """Rows with a confidence, or that need none because the model declined."""
        is_declined = self.grades == _grade("not_attempted")
        return int(np.count_nonzero(~np.isnan(self.confidences) | is_declined))


def _attempt(number: int | None) -> int:
    return _NO_ATTEMPT if number is None else number


def _grade(value: object) -> int:
    return hashed(str(value))


def _missing(old: Array, new: Array) -> int:
    """How many of the old keys the new ones lack. A key counts as often as it comes."""
    keys, counts = np.unique(old, return_counts=True)
    new = np.sort(new)
    present = np.searchsorted(new, keys, "right") - np.searchsorted(new, keys, "left")
    return int(np.maximum(counts - present, 0).sum())
