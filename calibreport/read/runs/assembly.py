"""Join the files' shares of each run, settle repeats, and count what each file gave."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from calibreport.answers import RIGHT, UNGRADED, WRONG, Example, RunAnswers, RunName, Source
from calibreport.read.faults import Fault
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.revisit import look_up
from calibreport.read.runs.privacy import public_field, public_names
from calibreport.read.runs.repeats import (
    answer_keys,
    has_repeats,
    lacks_question_ids,
    settle_repeats,
)
from calibreport.read.runs.slices import Slices
from calibreport.read.scan import Array
from calibreport.read.settle import Settled, Table
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input
from calibreport.read.values.cells import ROW_KEYS
from calibreport.read.values.grades import Grade
from calibreport.text import counted, quoted

NO_FILE = -1
"""The file of a question that no row answers."""

_PUBLIC_GRADES = np.array([UNGRADED, RIGHT, WRONG, WRONG, WRONG], np.int8)
_GRADE_WORDS = ("ungraded", "right", "wrong", "declined", "ungraded")
_COUNTS = ("rows", "ungraded", "without_confidence", "repeated")


@dataclass
class Run:
    name: RunName
    table: Table
    """As in a file's share, with the number of each row's `file` too."""
    skipped: int

    def answers(self, slices: Slices, examples: tuple[Example, ...]) -> RunAnswers:
        table, recorded = self.table, self.table.get("recorded")
        if recorded is not None:
            recorded = np.where(np.isnan(recorded), table["confidence"], recorded)
            if np.array_equal(recorded, table["confidence"], equal_nan=True):
                recorded = None
        presumed, declined = table["grade"] == Grade.PRESUMED, table["grade"] == Grade.DECLINED
        return RunAnswers(
            self.name,
            _PUBLIC_GRADES[table["grade"]],
            table["confidence"],
            table["question"],
            has_ids=bool(table["question"].max() >= ROW_KEYS),
            recorded_confidence=recorded,
            slices=slices.labels(table),
            examples=examples,
            presumed_wrong=presumed if presumed.any() else None,
            declined=declined if declined.any() else None,
            skipped=self.skipped,
        )


class Assembly:
    def __init__(
        self, files: Sequence[Input], settled: Sequence[Settled], most_faults: int
    ) -> None:
        self.files, self.faults = files, list[Fault]()
        self._settled, self._most_faults = settled, most_faults
        self._counts = {name: [0] * len(files) for name in _COUNTS}
        self._notes: dict[int, dict[str, None]] = defaultdict(dict)
        self._conflicts: list[tuple[Table, Array]] = []
        self._conflict_count = 0
        shares: dict[RunName, list[Table]] = defaultdict(list)
        for number, each in enumerate(settled):
            for name, table in each.tables:
                size, skipped = len(table["row"]), each.skipped_by_run[name]
                shares[name].append(
                    table | {"file": _constant(number, size), "skipped": _constant(skipped, size)}
                )
            each.tables = []
        shares = _with_public_names(shares)
        if len(shares) > limits.RUNS:
            fix = "Name the runs with --set or --layout, or report on fewer at a time."
            self.faults.append(Fault([f"There are over {limits.RUNS:,} runs, the limit."], fix))
            shares.clear()
        names = sorted(shares, key=lambda name: (name.model, name.benchmark, name.variant or ""))
        self.runs = [self._run(name, shares.pop(name)) for name in names]
        if self._conflicts:
            self.faults.append(self._conflict_fault())

    def sources(self) -> tuple[Source, ...]:
        return tuple(
            Source(
                file.name,
                each.format,
                {role: public_field(name) for role, name in each.fields.items()},
                **{name: counts[number] for name, counts in self._counts.items()},
                skipped=each.skipped,
                notes=(*each.notes, *self._notes[number]),
            )
            for number, (file, each) in enumerate(zip(self.files, self._settled, strict=True))
            if each.fields and not each.passed_over
        )

    def _run(self, name: RunName, tables: list[Table]) -> Run:
        skipped = sum(int(table.pop("skipped")[0]) for table in tables)
        table = _joined(tables)
        last_file = int(table["file"][-1])
        options = self.files[last_file].options
        if options.duplicates != "attempts" and has_repeats(answer_keys(table)):
            table = self._without_repeats(table, options)
        if "id" not in options.field and lacks_question_ids(table):
            place = f"{self.files[last_file].place()}: {name.model} has repeated attempts"
            fix = (
                "Name the field that identifies the question with --field id=NAME. If every row "
                "is a different question, add --set attempt=1."
            )
            self.faults.append(Fault([f"{place}, but no id shows which belong together."], fix))
        graded = table["grade"] != Grade.NONE
        self._count("rows", table, np.ones(len(graded), bool))
        self._count("ungraded", table, ~graded)
        self._count("without_confidence", table, graded & np.isnan(table["confidence"]))
        table = self._with_gaps_filled(table)
        if options.questions:
            table = self._padded(name, table, options.questions, last_file)
        return Run(name, table, skipped)

    def _count(self, what: str, table: Table, rows: Array) -> None:
        files = table["file"]
        if files[0] == files[-1]:
            self._counts[what][files[0]] += int(np.count_nonzero(rows))
            return
        for number, count in zip(*np.unique(files[rows], return_counts=True), strict=True):
            self._counts[what][number] += int(count)

    def _without_repeats(self, table: Table, options: ReadOptions) -> Table:
        keep, pairs = settle_repeats(table)
        if options.duplicates != "last" and len(pairs):
            room = self._most_faults - len(self._conflicts)
            self._conflicts += [(table, pair) for pair in pairs[:room]]
            self._conflict_count += len(pairs)
        self._count("repeated", table, ~keep)
        return {name: array[keep] for name, array in table.items()}

    def _with_gaps_filled(self, table: Table) -> Table:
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
        return table | {"grade": grade, "confidence": confidence}

    def _note(self, number: int, note: str) -> None:
        self._notes[number][note] = None

    def _padded(self, name: RunName, table: Table, questions: int, file: int) -> Table:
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
        padding: Table = {
            "question": np.arange(first, first + absent, dtype=np.uint64).repeat(attempts),
            "grade": np.full(absent * attempts, Grade.PRESUMED, np.uint8),
            "file": _constant(NO_FILE, absent * attempts),
        }
        return _joined([table, padding])

    def _conflict_fault(self) -> Fault:
        wanted = defaultdict(list)
        for table, pair in self._conflicts:
            for index in pair:
                wanted[table["file"][index]].append(table["row"][index])
        found = {
            number: look_up(
                self.files[number], np.array(rows), self._settled[number].fields.get("id")
            )
            for number, rows in wanted.items()
        }

        def describe(table: Table, index: int) -> tuple[str, object, str]:
            number, share = table["file"][index], table["confidence"][index]
            line, question = found[number][table["row"][index]]
            stated = "with no confidence" if np.isnan(share) else f"at {100 * share:g}%"
            answer = f"{_GRADE_WORDS[table['grade'][index]]} {stated}"
            return self.files[number].place(line), question, answer

        places = []
        for table, (earlier, later) in self._conflicts:
            there, _, before = describe(table, earlier)
            here, question, now = describe(table, later)
            places.append(f"{here}: question {quoted(question)} is {now}, but {before} in {there}.")
        fix = (
            "Keep the last with --duplicates last, or all with --duplicates attempts. If they are "
            "different runs or questions, tell them apart with --field, --set or --layout."
        )
        return Fault(places, fix, self._conflict_count - len(places))


def _with_public_names(runs: dict[RunName, list[Table]]) -> dict[RunName, list[Table]]:
    shown = public_names(part for name in runs for part in name if part)
    return {
        RunName(
            shown.get(model, model),
            shown.get(benchmark, benchmark),
            shown.get(variant or "", variant),
        ): tables
        for (model, benchmark, variant), tables in runs.items()
    }


def _constant(value: int, size: int) -> Array:
    """An array of one value, which takes no memory."""
    return np.ndarray(size, np.int32, np.int32(value).tobytes(), strides=(0,))


def _joined(tables: list[Table]) -> Table:
    """Tables end to end, with no value in the columns that some of them lack."""
    if len(tables) == 1:
        return tables[0]
    kinds = {name: array.dtype for table in tables for name, array in table.items()}
    sizes = [len(table["grade"]) for table in tables]
    return {
        name: np.concatenate(
            [
                table.pop(name)
                if name in table
                else np.full(size, np.nan if kind.kind == "f" else 0, kind)
                for table, size in zip(tables, sizes, strict=True)
            ]
        )
        for name, kind in kinds.items()
    }
