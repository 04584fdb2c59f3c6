"""Which run each row of a file belongs to."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

import numpy as np

from calibreport.answers import UNNAMED_BENCHMARK, RunName
from calibreport.read.choose import Chooser
from calibreport.read.mapping.roles import RUN_ROLES, path_of
from calibreport.read.scan import TOO_MANY, Array, distinct
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input, UnreadableError
from calibreport.text import as_name, as_word, quoted

_ROWS_TO_TELL_TEXT = 20
_QUESTIONS_IN_A_BENCHMARK = 10
_STEP = 1 << 16
_MOST_COMBINATIONS = 1 << 32
_TOO_MANY_RUNS = (
    f"there are over {limits.RUNS:,} runs, the limit. If a field is not really the model, "
    "benchmark or variant, override it with --field ROLE=NAME or --set ROLE=VALUE."
)


def given_names(file: Input) -> dict[str, str]:
    """The names that options give, which beat those in the rows."""
    layout, found = file.options.layout, {}
    if layout:
        parts = re.split(r"\{(.*?)\}", layout.strip("/"))
        pattern = "".join(
            f"(?P<{as_word(part)}>[^/]+?)" if n % 2 else re.escape(part).replace(r"\*", "[^/]*")
            for n, part in enumerate(parts)
        )
        depth = layout.strip("/").count("/")
        folders = PurePosixPath(file.name).parts[:-1]
        if len(folders) < depth:
            folders = file.path.absolute().parent.resolve().parts[1:]
        name = file.path.name if layout.endswith(file.path.suffix or "/") else file.stem
        path = "/".join([*folders, name][-depth - 1 :])
        if not (match := re.fullmatch(pattern, path)):
            raise UnreadableError(f"{quoted(path)} does not fit --layout {quoted(layout)}.")
        found = {role: as_name(text) for role, text in match.groupdict().items()}
    return found | dict(file.options.set)


def _stable_order(codes: Array) -> Array:
    """Like a stable argsort, in half the memory: each row's number rides below its code."""
    packed = np.arange(len(codes), dtype=np.uint64)
    for start in range(0, len(codes), _STEP):
        packed[start : start + _STEP] += codes[start : start + _STEP] * np.uint64(len(codes))
    packed.sort()
    packed %= len(codes)
    return packed.astype(np.uint32)


def reordered(array: Array, order: Array) -> Array:
    """`array[order]`, without the 64-bit copy of `order` that NumPy would make."""
    result = np.empty_like(array)
    for start in range(0, len(order), _STEP):
        result[start : start + _STEP] = array.take(order[start : start + _STEP])
    return result


def stretches(codes: Array) -> list[slice]:
    """The stretches over which a code stays the same."""
    edges = np.flatnonzero(codes[1:] != codes[:-1]) + 1
    return [slice(*ends) for ends in pairwise([0, *edges.tolist(), len(codes)])]


def is_text(values: Sequence[str], rows: int, most_new: float = 0.5) -> bool:
    """Whether the distinct values in some rows look like questions rather than names."""
    sentences = sum(value.endswith(("?", "？")) or value.count(" ") > 9 for value in values)
    return (
        any(len(value) > limits.LABEL_CHARACTERS for value in values)
        or (rows >= _ROWS_TO_TELL_TEXT and len(values) > most_new * rows)
        or 2 * sentences > len(values)
    )


def with_usual_spellings(codes: Array, labels: Sequence[str]) -> Array:
    """Give a stray "GPT-4" among many "gpt-4" the usual spelling."""
    used = distinct(codes).tolist()
    if len(used) == 1 or len({as_word(labels[code]) for code in used}) == len(used):
        return codes
    counts, usual, respelt = np.bincount(codes), dict[str, int](), np.arange(len(labels))
    for code in sorted(used, key=lambda code: -counts[code]):
        best = usual.setdefault(as_word(labels[code]), code)
        respelt[code] = best if 2 * counts[code] < counts[best] else code
    usual_codes: Array = respelt.astype(codes.dtype)[codes]
    return usual_codes


class Namer:
    def __init__(
        self, file: Input, chooser: Chooser, given: dict[str, str], rows: Mapping[str, Array]
    ) -> None:
        self._rows = rows
        self._chooser, self._labels = chooser, list(chooser.scan.labels)
        self._codes: dict[str, Array] = {}
        folder = PurePosixPath(file.name).parent
        self._defaults = {
            "model": as_name(chooser.scan.stem or file.stem) or "model",
            "benchmark": as_name(str(folder)) if folder.name else UNNAMED_BENCHMARK,
            "variant": "",
            **chooser.scan.names,
            **given,
        }
        for role in ("model", "variant", "benchmark"):
            if role not in given:
                self._take(role)

    def _take(self, role: str) -> None:
        codes = self._chooser.take(role, None if role == "model" else self._holds_names)
        if codes is None:
            return
        codes = with_usual_spellings(codes, self._labels)
        used = distinct(codes)
        if TOO_MANY in used:
            raise UnreadableError(_TOO_MANY_RUNS)
        # Failed calls often lack the names that every other row agrees on.
        if len(used) == 1 or (len(used) == 2 and used[0] == 0 and self._fills_gaps(role, codes)):
            self._defaults[role] = self._labels[used[-1]]
            return
        if used[0] == 0 and self._defaults[role]:
            self._chooser.notes.append(f"Rows with no {role} count as {self._defaults[role]}.")
        if used[0] == 0 and self._defaults[role] in self._labels:
            codes = np.where(codes == 0, self._labels.index(self._defaults[role]), codes)
        self._codes[role] = codes

    def _fills_gaps(self, role: str, codes: Array) -> bool:
        if role == "variant":  # Graded rows with none are the unnamed variant.
            return not self._rows["grade"][codes == 0].any()
        return role not in self._chooser.scan.names

    def _holds_names(self, field: str, codes: Array) -> bool:
        used = distinct(codes)
        values = [self._labels[code] for code in used if code]
        is_task = path_of(field)[-1] == "task"
        if TOO_MANY in used and not is_task:
            raise UnreadableError(_TOO_MANY_RUNS)
        size = int(np.count_nonzero(codes))
        if TOO_MANY in used or is_text(values, size) or (is_task and self._asks(codes, values)):
            self._chooser.notes.append(f"{field} seems to hold questions, so it names no run.")
            return False
        return True

    def _asks(self, codes: Array, values: Sequence[str]) -> bool:
        """Whether `task` holds questions, which models and attempts may each repeat."""
        sentences = sum(
            value.endswith((".", "!", ":")) and value.count(" ") > 1 for value in values
        )
        if 2 * sentences > len(values):
            return True
        rows = codes != 0
        for other in [*self._codes.values(), self._rows.get("attempt")]:
            if other is not None:
                rows &= other == other[rows.argmax()]
        tasks = [self._labels[code] for code in distinct(codes[rows])]
        # A benchmark has several questions. Ids may start afresh in each.
        questions = len(np.unique(self._rows["question"][rows] * np.uint64(_STEP) + codes[rows]))
        if questions < _QUESTIONS_IN_A_BENCHMARK * len(tasks) and any(" " in t for t in values):
            return True
        return len(tasks) > max(0.9 * questions, 1) or is_text(tasks, questions)

    def runs(self) -> tuple[Array | None, list[tuple[RunName, slice]]]:
        """The order that puts each run's rows together, if they are not, and the runs in it."""
        if not self._codes:
            return None, [(self._name(0), slice(None))]
        combined, order = self._combined(), None
        if not (combined[1:] >= combined[:-1]).all():
            order = _stable_order(combined)
            combined = reordered(combined, order)
        parts = stretches(combined)
        if len(parts) > limits.RUNS:
            raise UnreadableError(_TOO_MANY_RUNS)
        return order, [(self._name(p.start if order is None else order[p.start]), p) for p in parts]

    def _combined(self) -> Array:
        """One code for each combination of names, in the smallest type that holds them."""
        combined, combinations = np.zeros(self._chooser.scan.size, np.uint8), 1
        for codes in self._codes.values():
            used = distinct(codes)
            kind = np.min_scalar_type(combinations * len(used))
            dense = np.zeros(len(self._labels), kind)
            dense[used] = np.arange(len(used)) * combinations
            combined, combinations = combined + dense[codes], combinations * len(used)
            if combinations > _MOST_COMBINATIONS:
                raise UnreadableError(_TOO_MANY_RUNS)
        return combined

    def _name(self, row: int) -> RunName:
        own = {role: self._labels[codes[row]] for role, codes in self._codes.items()}
        model, benchmark, variant = (own.get(role) or self._defaults[role] for role in RUN_ROLES)
        return RunName(model, benchmark, variant or None)
