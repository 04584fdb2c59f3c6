"""Join the files' parts of each run, settle repeats, and count what each file gave."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from calibreport.answers import RIGHT, UNGRADED, WRONG, RunAnswers, RunName, Source, Wants
from calibreport.grouping import grouped
from calibreport.ids import ROW_KEYS
from calibreport.privacy import checksum, public_field, public_name, public_names
from calibreport.read.checks.repeats import Claim, are_parts, conflict_fault, pooling_fault
from calibreport.read.faults import Fault
from calibreport.read.files import FileResult
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.refusals import Remedy
from calibreport.read.runs.parts import Part
from calibreport.read.runs.repeats import (
    Columns,
    answer_keys,
    has_repeats,
    lacks_question_ids,
    numbered_attempts,
    settle_repeats,
)
from calibreport.read.runs.slices import labels_of
from calibreport.read.sources import limits
from calibreport.read.survey.filtering import allows
from calibreport.read.values.columns import Array
from calibreport.read.values.grades import Grade
from calibreport.read.values.texts import PARTS
from calibreport.text import counted, listed

NO_FILE = -1
"""The file of a question that no row answers."""

_PUBLIC_GRADES = np.array([UNGRADED, RIGHT, WRONG, WRONG, WRONG], np.int8)
_COUNTS = ("rows", "ungraded", "without_confidence", "repeated")


class Assembly:
    def __init__(self, results: Sequence[FileResult], wants: Wants, most_faults: int) -> None:
        self.files, self.faults = [each.file for each in results], list[Fault]()
        self._wants, self._most_faults = wants, most_faults
        self._mappings = {n: each.mapping for n, each in enumerate(results) if each.mapping}
        values = {k: v for result in results for k, v in result.slice_values.items()}
        shown = public_names(values.values())
        self._slice_values = {key: shown.get(value, value) for key, value in values.items()}
        self._counts = {name: [0] * len(results) for name in _COUNTS}
        self._notes: dict[int, dict[str, None]] = defaultdict(dict)
        self._conflicts: list[tuple[Claim, Claim]] = []
        self._conflict_count = 0
        parts = _parts_by_run(results)
        if len(parts) > limits.RUNS:
            fix = "Name the runs with --set or --layout, or report on fewer at a time."
            self.faults.append(Fault([f"There are over {limits.RUNS:,} runs, the limit."], fix))
            parts = {}
        names = sorted(parts, key=lambda name: (name.model, name.benchmark, name.variant or ""))
        self.runs = [self._run(name, parts[name]) for name in names]
        if self._conflicts:
            self.faults.append(conflict_fault(self._conflicts, self._conflict_count))
        self.sources = tuple(
            Source(
                "/".join(map(public_name, each.file.name.split("/"))),
                each.format,
                {
                    role: listed(map(public_field, names), 6)
                    for role, names in each.mapping.by_role().items()
                },
                **{name: counts[number] for name, counts in self._counts.items()},
                skipped=each.skipped,
                notes=(*each.notes, *self._notes[number]),
            )
            for number, each in enumerate(results)
            if each.mapping
        )

    def _run(self, name: RunName, parts: Sequence[tuple[int, Part]]) -> RunAnswers:
        table = _joined(
            [{**p.columns, "file": _constant(n, len(p.columns["row"]))} for n, p in parts]
        )
        last_file = parts[-1][0]
        options = self.files[last_file].options
        files = [self.files[number] for number in dict.fromkeys(number for number, _ in parts)]
        if (
            len(files) > 1
            and options.duplicates != "attempts"
            and not are_parts(files)
            and any(part.columns["question"].max() < ROW_KEYS for _, part in parts)
        ):
            self.faults.append(pooling_fault(name, files))
        repeats = has_repeats(answer_keys(table))
        if repeats and options.duplicates != "attempts":
            table = self._without_repeats(table, options)
        elif repeats:
            table = {**table, "attempt": numbered_attempts(table["question"])}
        if "id" not in options.field and lacks_question_ids(table):
            place = f"{self.files[last_file].place()}: {name.model} has repeated attempts"
            fix = "Name the field that identifies the question with --field id=NAME."
            apart = Remedy("every row is a different question", {"set": {"attempt": 1}})
            cause = f"{place}, but no id shows which belong together."
            self.faults.append(Fault([cause], fix, remedies=[apart]))
        graded = table["grade"] != Grade.NONE
        self._count("rows", table, np.ones(len(graded), bool))
        self._count("ungraded", table, ~graded)
        self._count("without_confidence", table, graded & np.isnan(table["confidence"]))
        table = self._with_gaps_filled(table)
        if options.questions:
            table = self._padded(name, table, options.questions, last_file)
        return self._answers(name, table, [part for _, part in parts])

    def _answers(self, name: RunName, table: Columns, parts: Sequence[Part]) -> RunAnswers:
        grade, confidence, recorded = table["grade"], table["confidence"], table.get("recorded")
        if recorded is not None:
            recorded = np.where(np.isnan(recorded), confidence, recorded)
            recorded = None if np.array_equal(recorded, confidence, equal_nan=True) else recorded
        presumed, declined = grade == Grade.PRESUMED, grade == Grade.DECLINED
        no_slice = np.broadcast_to(np.uint64(0), len(grade))
        return RunAnswers(
            name,
            _PUBLIC_GRADES[grade],
            confidence,
            table["question"],
            has_ids=bool(table["question"].max() >= ROW_KEYS),
            recorded_confidence=recorded,
            slices={
                field: labels_of(table.get(f"by {field}", no_slice), self._slice_values)
                for field in self._wants.by
            },
            presumed_wrong=presumed if presumed.any() else None,
            declined=declined if declined.any() else None,
            skipped=sum(part.skipped for part in parts),
            origin=checksum(repr(tuple(parts[0].name))) if parts[0].name != name else "",
            attempt=table["attempt"].astype(np.int32) - 1 if "attempt" in table else None,
            texts={part: table[f"text {part}"] for part in PARTS if self._wants.text},
            kept={field: table[f"kept {field}"] for field in self._wants.keep},
        )

    def _count(self, what: str, table: Columns, rows: Array) -> None:
        files = table["file"]
        if files[0] == files[-1]:
            self._counts[what][files[0]] += int(np.count_nonzero(rows))
            return
        for number, count in zip(*np.unique(files[rows], return_counts=True), strict=True):
            self._counts[what][number] += int(count)

    def _without_repeats(self, table: Columns, options: ReadOptions) -> Columns:
        keep, pairs = settle_repeats(table)
        if options.duplicates != "last" and len(pairs):
            room = self._most_faults - len(self._conflicts)
            self._conflicts += [
                (self._claim(table, a), self._claim(table, b)) for a, b in pairs[:room]
            ]
            self._conflict_count += len(pairs)
        self._count("repeated", table, ~keep)
        return {name: array[keep] for name, array in table.items()}

    def _claim(self, table: Columns, index: int) -> Claim:
        file, *cells = (
            table[name][index].item() for name in ("file", "row", "grade", "confidence")
        )
        return Claim(self.files[file], self._mappings[file], *cells)

    def _with_gaps_filled(self, table: Columns) -> Columns:
        """Apply each file's options for rows that lack a grade or a confidence."""
        grade, confidence, files = table["grade"], table["confidence"], table["file"]
        if (declined := grade == Grade.DECLINED).any():
            confidence = np.where(declined, np.nan, confidence)
        for number in [files[0]] if files[0] == files[-1] else np.unique(files):
            options = self.files[number].options
            if options.missing_confidence is not None:
                answered = (grade == Grade.RIGHT) | (grade == Grade.WRONG)
                gaps = (files == number) & answered & np.isnan(confidence)
                confidence = np.where(gaps, round(options.missing_confidence, 9), confidence)
                self._note(
                    number, f"Missing confidences count as {options.missing_confidence:.0%}."
                )
            if options.ungraded == "wrong" or (options.questions and not options.ungraded):
                gaps = (files == number) & (grade == Grade.NONE)
                grade = np.where(gaps, np.uint8(Grade.PRESUMED), grade)
                self._note(number, "Ungraded rows count as wrong.")
        return {**table, "grade": grade, "confidence": confidence}

    def _note(self, number: int, note: str) -> None:
        self._notes[number][note] = None

    def _padded(self, name: RunName, table: Columns, questions: int, file: int) -> Columns:
        present = len(np.unique(table["question"]))
        if present > questions:
            place = f"{self.files[file].place()}: {name.model} has {present:,} questions"
            fix = "Raise it, or give each benchmark its own number in calibreport.toml."
            self.faults.append(Fault([f"{place}, more than --questions {questions}."], fix))
        if present >= questions:
            return table
        absent, attempts = questions - present, round(len(table["row"]) / present)
        self._note(
            file, f"Of {counted(questions, 'question')}, any that a run lacks count as wrong."
        )
        first = xxh3_64_intdigest(repr(name).encode()) % (ROW_KEYS // 4) + ROW_KEYS // 2
        padding: Columns = {
            "question": np.arange(first, first + absent, dtype=np.uint64).repeat(attempts),
            "grade": np.full(absent * attempts, Grade.PRESUMED, np.uint8),
            "file": _constant(NO_FILE, absent * attempts),
        }
        return _joined([table, padding])


def _parts_by_run(results: Sequence[FileResult]) -> dict[RunName, list[tuple[int, Part]]]:
    """Each run's parts, with the numbers of their files, under the name that is published."""
    parts = [
        (number, part._replace(name=_respelt(part.name, each.file.options.renamed)))
        for number, each in enumerate(results)
        for part in each.parts
        if not each.hints.roles
        or allows(each.file.options, {k: v or "" for k, v in part.name._asdict().items()})
    ]
    shown = public_names(n for _, part in parts for n in part.name if n)
    published = (_respelt(part.name, lambda name: shown.get(name, name)) for _, part in parts)
    return grouped(zip(published, parts, strict=True))


def _respelt(name: RunName, spelling: Callable[[str], str]) -> RunName:
    return RunName._make(each and spelling(each) for each in name)


def _constant(value: int, size: int) -> Array:
    """An array of one value, which takes no memory."""
    return np.broadcast_to(np.int32(value), size)


def _joined(tables: list[Columns]) -> Columns:
    """Tables end to end, with no value in the columns that some of them lack."""
    if len(tables) == 1:
        return tables[0]

    def column(table: Columns, name: str, kind: np.dtype) -> Array:
        gap = "" if name.startswith("text ") else {"f": np.nan, "O": None}.get(kind.kind, 0)
        return table[name] if name in table else np.full(len(table["grade"]), gap, kind)

    kinds = {name: array.dtype for table in tables for name, array in table.items()}
    return {n: np.concatenate([column(t, n, kind) for t in tables]) for n, kind in kinds.items()}
