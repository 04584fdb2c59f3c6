"""Apply the rules to a scanned file, which gives its share of each run or its faults."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from xxhash import xxh3_64

from calibreport.answers import RunName
from calibreport.read.choose import Chooser
from calibreport.read.faults import Fault, RowFault
from calibreport.read.formats.chunk import Edition
from calibreport.read.mapping.roles import matches
from calibreport.read.revisit import revisit
from calibreport.read.runs.naming import Namer, given_names, reordered, with_usual_spellings
from calibreport.read.scan import SLICE, Array, Scan
from calibreport.read.sources.inputs import Input
from calibreport.read.values import confidence
from calibreport.read.values.cells import ROW_KEYS, attempt_number
from calibreport.read.values.grades import Grade, Grades
from calibreport.read.values.numbers import STATED, Form, Stated
from calibreport.read.values.replies import read_replies, shares_in_run
from calibreport.text import as_name, counted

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
    skipped_by_run: dict[RunName, int] = field(default_factory=dict)
    is_hollow: bool = False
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
        skipped=scan.broken + int(np.count_nonzero(rules.invalid)),
        is_hollow=not tables,
        skipped_by_run=rules.skipped,
        edition=scan.edition,
    )


class _Rules:
    def __init__(self, file: Input, scan: Scan) -> None:
        self.file, self.options, self.scan = file, file.options, scan
        self.chooser = chooser = Chooser(file, scan)
        self.faults: list[RowFault] = []
        self.overruled = self.unscaled = 0
        self.skipped: dict[RunName, int] = {}
        self._doubted: dict[str, list[int]] = {}
        self.invalid = np.zeros(scan.size, bool)
        self.shared: Table = {"grade": chooser.grades()}
        self.faults += _grade_faults(self.shared["grade"], chooser.fields["correct"])
        self.stated = chooser.confidences()
        self.scales = {name: self._scale(name, stated) for name, stated in self.stated.items()}
        needs_replies = not self.stated or any(map(scan.is_judges, self.stated))
        self.replies = chooser.take("response") if needs_replies else None
        self.shared["question"] = self._questions()
        given = given_names(file)
        self._take_optional_fields(given.get("attempt"))
        order, self.runs = Namer(file, chooser, given, self.shared).runs()
        if order is not None:
            # One array at a time, so that no more than one is ever held twice.
            for arrays in (self.shared, self.stated):
                for name in arrays:
                    arrays[name] = reordered(arrays[name], order)
        self.shared["row"] = np.arange(scan.size, dtype=np.uint32) if order is None else order

    def _take_optional_fields(self, attempt: str | None) -> None:
        scan, chooser = self.scan, self.chooser
        if attempt:
            self.shared["attempt"] = np.full(scan.size, attempt_number(attempt), np.uint32)
        elif (attempts := chooser.take("attempt")) is not None:
            self.shared["attempt"] = attempts
        if (recorded := chooser.take("recorded_confidence")) is not None:
            scale = self._scale(chooser.fields["recorded_confidence"], recorded)
            self.shared["recorded"] = confidence.to_shares(recorded, scale)
        for name in scan.by:
            if found := [f for f in matches(name, scan.fields) if scan.has_values(SLICE, f)]:
                codes = scan.take(SLICE, found[0])
                self.shared[f"by {name}"] = with_usual_spellings(codes, list(scan.labels))

    def _scale(self, name: str, stated: Stated) -> float | str:
        impossible = confidence.impossible(stated, name, self.options.scale)
        if len(impossible.rows):
            stated[impossible.rows] = (np.nan, Form.NONE)
            self.invalid[impossible.rows] = True
            if not self.options.skip_invalid:
                self.faults.append(impossible)
        scale = self.options.scale or confidence.decide_scale(stated, name)
        if isinstance(scale, RowFault):
            self.faults.append(scale)
            return "mixed"
        return scale

    def _questions(self) -> Array:
        keys = self.chooser.take("id")
        if keys is not None and keys.all():
            return keys
        # The content enters, so that two versions of one file are not paired by row.
        digest = xxh3_64(self.file.name.encode() + self.shared["grade"].tobytes())
        for stated in self.stated.values() or [self.replies]:
            digest.update(b"" if stated is None else np.nan_to_num(stated["number"]).data)
        first = digest.intdigest() % (ROW_KEYS // 2) + 1
        own = np.arange(first, first + self.scan.size, dtype=np.uint64)
        return own if keys is None else np.where(keys == 0, own, keys)

    def tables(self) -> Iterator[tuple[RunName, Table]]:
        named, any_invalid = self.options.field.get("confidence", ()), self.invalid.any()
        for run, part in self.runs:
            rows: slice | Array = part
            if any_invalid:
                rows = np.flatnonzero(~self.invalid[self.shared["row"][part]]) + (part.start or 0)
            table = {name: array[rows] for name, array in self.shared.items()}
            skipped = self.scan.broken + len(self.shared["row"][part]) - len(table["row"])
            if not len(table["row"]):
                continue
            if not self.stated:
                self.skipped[run] = skipped
                yield run, table | self._from_replies(table["row"])
            for place, (name, stated) in enumerate(self.stated.items()):
                variant = run.variant
                if len(named) > 1:
                    variant = as_name(", ".join(filter(None, [variant, named[place]])))
                columns = self._from_field(name, stated[rows], table["row"])
                self.skipped[run._replace(variant=variant)] = skipped
                yield run._replace(variant=variant), table | columns
        self.faults += [confidence.other_scale_fault(rows, n) for n, rows in self._doubted.items()]

    def _from_replies(self, rows: Array) -> Table:
        replies = np.zeros(len(rows), STATED) if self.replies is None else self.replies[rows]
        shares = shares_in_run(replies, self.options.scale).round(9)
        is_small = (replies["form"] == Form.BARE) & (replies["number"] <= 10)
        self.unscaled += int(np.count_nonzero(is_small & np.isnan(shares)))
        return {"confidence": shares}

    def _from_field(self, name: str, stated: Stated, rows: Array) -> Table:
        is_guessed = self.scales[name] == 100 and not self.options.scale
        if is_guessed and confidence.seems_on_another_scale(stated):
            self._doubted.setdefault(name, []).append(rows[np.argmax(stated["form"] == Form.BARE)])
        shares = confidence.to_shares(stated, self.scales[name])
        if self.replies is None or not self.scan.is_judges(name):
            return {"confidence": shares}
        replies = self.replies[rows]
        if confidence.needs_other_replies(stated, replies):
            replies = self._all_replies[rows]
        checked = confidence.checked_against_replies(shares, stated, replies)
        self.overruled += int(np.count_nonzero((shares == 1) & (checked != 1)))
        return {"confidence": checked, "recorded": shares}

    @cached_property
    def _all_replies(self) -> Stated:
        """The scan reads only the replies behind a judge's 100, which is usually enough."""
        name, chunks = (
            self.chooser.fields["response"],
            revisit(self.file, np.arange(self.scan.size)),
        )
        return np.concatenate([read_replies(chunk.values(name)) for chunk, _, _ in chunks])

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
