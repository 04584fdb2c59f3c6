"""Apply the rules to a scanned file, which gives its share of each run or its faults."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from xxhash import xxh3_64

from calibreport.read import confidence
from calibreport.read.answers import RunName
from calibreport.read.cells import ROW_KEYS, attempt_number
from calibreport.read.choose import Chooser
from calibreport.read.chunk import Edition
from calibreport.read.faults import Fault, RowFault
from calibreport.read.grades import Grade, Grades
from calibreport.read.inputs import Input
from calibreport.read.naming import Namer, Rows, given_names, with_usual_spellings
from calibreport.read.replies import shares_in_run
from calibreport.read.roles import matches
from calibreport.read.scan import SLICE, Array, Scan
from calibreport.read.stated import STATED, Form, Stated
from calibreport.read.text import as_name, counted

Table = dict[str, Array]
"""Rows of one run: row, grade, confidence and question, and perhaps attempt, recorded and,
under "by " and its name, each slice's codes."""


@dataclass
class Settled:
    """One file, understood. One with faults, or that is passed over, has no tables."""

    format: str = ""
    tables: list[tuple[RunName, Table]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """What the slices' codes stand for."""
    fields: dict[str, str] = field(default_factory=dict)
    all_fields: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: int = 0
    edition: Edition | None = None
    faults: list[Fault] = field(default_factory=list)
    passed_over: str = ""


def settle(file: Input, scan: Scan, most_faults: int) -> Settled:
    rules = _Rules(file, scan)
    tables = list(rules.tables())
    if faults := [fault.located(file, most_faults) for fault in rules.faults if len(fault.rows)]:
        return Settled(scan.format, faults=faults, edition=scan.edition)
    return Settled(
        scan.format,
        tables,
        labels=list(scan.labels) if scan.by else [],
        fields=rules.chooser.fields,
        all_fields=list(scan.fields) if scan.by else [],
        notes=rules.notes(),
        skipped=scan.broken + rules.skipped,
        edition=scan.edition,
    )


class _Rules:
    def __init__(self, file: Input, scan: Scan) -> None:
        self.options, self.scan = file.options, scan
        self.chooser = chooser = Chooser(file, scan)
        self.faults: list[RowFault] = []
        self.skipped = self.overruled = self.unscaled = 0
        self.invalid: Array | None = None

        grades = chooser.grades()
        self.faults += _grade_faults(grades, chooser.fields["correct"])
        self.stated = chooser.confidences()
        needs_replies = not self.stated or any(map(scan.is_judges, self.stated))
        self.replies = chooser.take("response") if needs_replies else None
        self.scales = {name: self._scale(name, stated) for name, stated in self.stated.items()}
        given = given_names(file)
        self.namer = Namer(file, chooser, given)
        self.shared: Table = {
            "row": np.arange(scan.size, dtype=np.uint32),
            "grade": grades,
            "question": self._questions(file, grades),
        }
        if "attempt" in given:
            self.shared["attempt"] = np.full(scan.size, attempt_number(given["attempt"]), np.uint32)
        elif (attempts := chooser.take("attempt")) is not None:
            self.shared["attempt"] = attempts
        if (recorded := chooser.take("recorded_confidence")) is not None:
            scale = self._scale(chooser.fields["recorded_confidence"], recorded)
            self.shared["recorded"] = confidence.to_shares(recorded, scale)
        for name in scan.by:
            for found in matches(name, scan.fields):
                if scan.has_values(SLICE, found) and f"by {name}" not in self.shared:
                    codes = scan.take(SLICE, found)
                    self.shared[f"by {name}"] = with_usual_spellings(codes, list(scan.labels))

    def _scale(self, name: str, stated: Stated) -> float | str:
        impossible = confidence.impossible(stated, name, self.options.scale)
        if len(impossible.rows):
            stated[impossible.rows] = (np.nan, Form.NONE)
            if self.invalid is None:
                self.invalid = np.zeros(len(stated), bool)
            self.invalid[impossible.rows] = True
            self.skipped = int(np.count_nonzero(self.invalid))
            if not self.options.skip_invalid:
                self.faults.append(impossible)
        scale = self.options.scale or confidence.decide_scale(stated, name)
        if isinstance(scale, RowFault):
            self.faults.append(scale)
            return "mixed"
        return scale

    def _questions(self, file: Input, grades: Grades) -> Array:
        keys = self.chooser.take("id")
        if keys is not None and keys.all():
            return keys
        # The content enters, so that two versions of one file are not paired by row.
        digest = xxh3_64(file.name.encode())
        for array in (grades, *self.stated.values(), self.replies):
            digest.update(b"" if array is None else array.view(np.uint8).data)
        first = digest.intdigest() % (ROW_KEYS // 2) + 1
        own = np.arange(first, first + len(grades), dtype=np.uint64)
        return own if keys is None else np.where(keys == 0, own, keys)

    def tables(self) -> Iterator[tuple[RunName, Table]]:
        named = self.options.field.get("confidence", ())
        for run, rows in self.namer.runs():
            if self.invalid is not None:
                rows = self.shared["row"][rows][~self.invalid[rows]]
            table = {name: array[rows] for name, array in self.shared.items()}
            if not len(table["row"]):
                continue
            if not self.stated:
                yield run, table | {"confidence": self._from_replies(rows, len(table["row"]))}
            for place, name in enumerate(self.stated):
                variant = run.variant
                if len(named) > 1:
                    variant = as_name(", ".join(filter(None, [variant, named[place]])))
                yield run._replace(variant=variant), table | self._from_field(name, rows)

    def _from_replies(self, rows: Rows, size: int) -> Array:
        replies = np.zeros(size, STATED) if self.replies is None else self.replies[rows]
        shares = shares_in_run(replies, self.options.scale).round(9)
        is_small = (replies["form"] == Form.BARE) & (replies["number"] <= 10)
        self.unscaled += int(np.count_nonzero(is_small & np.isnan(shares)))
        return shares

    def _from_field(self, name: str, rows: Rows) -> Table:
        stated, scale = self.stated[name][rows], self.scales[name]
        if scale == 100 and not self.options.scale:
            self.faults += confidence.doubts_about_run(stated, self.shared["row"][rows], name)
        shares = confidence.to_shares(stated, scale)
        if self.replies is None or not self.scan.is_judges(name):
            return {"confidence": shares}
        checked = confidence.checked_against_replies(shares, stated, self.replies[rows])
        self.overruled += int(np.count_nonzero((shares == 1) & (checked != 1)))
        return {"confidence": checked, "recorded": shares}

    def notes(self) -> list[str]:
        notes = self.chooser.notes
        if self.overruled:
            notes.append(
                f"The judge recorded 100 for {counted(self.overruled, 'answer')} whose reply "
                "states another confidence or none. The reply was followed."
            )
        if self.unscaled:
            notes.append(
                "A bare number from 1 to 10 has no clear scale, and so gave no confidence to "
                f"{counted(self.unscaled, 'answer')}. --scale settles it."
            )
        return notes


def _grade_faults(grades: Grades, name: str) -> Iterator[RowFault]:
    if grades.max() >= Grade.UNKNOWN:
        yield RowFault(
            np.flatnonzero(grades == Grade.UNKNOWN),
            name,
            "which is not a known grade",
            "Say what each word means, as in --grade A=correct --grade B=incorrect "
            "--grade C=not_attempted, or name another field with --field correct=NAME.",
        )
        yield RowFault(
            np.flatnonzero(grades == Grade.PARTIAL),
            name,
            "which is neither right (1) nor wrong (0)",
            "Give the least that counts as right, as in --pass-mark 0.5, or name another field "
            "with --field correct=NAME.",
        )
