"""Rows or files that claim the same run, and the options that would tell them apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from calibreport.answers import RunName
from calibreport.read.checks.pooling import role_named_by
from calibreport.read.faults import Fault, look_up
from calibreport.read.mapping import words
from calibreport.read.mapping.inference.run_names import without_part_number
from calibreport.read.mapping.roles import RUN_ROLES, role_of
from calibreport.read.mapping.words import says
from calibreport.read.remedies import Remedy
from calibreport.read.sources.inputs import Input
from calibreport.text import as_text, listed, quoted

_POOLED = Remedy("every row counts, as an attempt", {"duplicates": "attempts"})
_GRADE_WORDS = ("ungraded", "right", "wrong", "declined", "ungraded")
_OF_AN_ANSWER = (
    words.PREDICTED | words.BELIEF | words.MEASURE - words.SETTING | {"answer", "timestamp"}
)


class Answer(NamedTuple):
    file: Input
    id_field: str | None
    row: int
    grade: int
    confidence: float

    def __str__(self) -> str:
        stated = (
            "with no confidence" if np.isnan(self.confidence) else f"at {100 * self.confidence:g}%"
        )
        return f"{_GRADE_WORDS[self.grade]} {stated}"


def are_parts(files: Sequence[Input]) -> bool:
    return len({without_part_number(file.name) for file in files}) == 1


def pooling_fault(name: RunName, files: Sequence[Input]) -> Fault:
    place = listed((file.place() for file in files), 3)
    run = " / ".join(filter(None, name))
    cause = f"each holds the run {run}, and no id shows them to be its parts."
    pooled = Remedy("they are parts of one run", _POOLED.options)
    return Fault([f"{place}: {cause}"], remedies=[*_layouts(files), pooled])


def conflict_fault(pairs: Sequence[tuple[Answer, Answer]], count: int) -> Fault:
    """`pairs` are the first of `count` rows, each with an earlier one that it disagrees with."""
    answers = [answer for pair in pairs for answer in pair]
    found = {
        file.name: look_up(file, np.array([each.row for each in answers if each.file is file]))
        for file in {each.file.name: each.file for each in answers}.values()
    }

    def cells(answer: Answer) -> dict[str, object]:
        _, chunk, index = found[answer.file.name][answer.row]
        return {name: chunk.values(name, [index])[0] for name in chunk.fields}

    def place(answer: Answer) -> str:
        return answer.file.place(found[answer.file.name][answer.row][0])

    places = [
        f"{place(now)}: question {quoted(cells(now).get(now.id_field or ''))} is {now}, "
        f"but {before} in {place(before)}."
        for before, now in pairs
    ]
    (before, now), last = (
        pairs[0],
        Remedy("the later row replaces the earlier", {"duplicates": "last"}),
    )
    differing = [_differing(cells(one), cells(other)) for one, other in pairs[:5]]
    fields = sorted(
        set.intersection(*differing), key=lambda name: (role_named_by(name) is None, name)
    )
    remedies = [
        Remedy(f"each {field} is another {role}", {"field": {role: field}})
        for field in fields[:3]
        for role in list(filter(None, [role_named_by(field)])) or ["variant", "benchmark"]
    ]
    layouts = [] if before.file is now.file else _layouts([before.file, now.file])
    return Fault(places, "", count - len(places), [*remedies, *layouts, last, _POOLED])


def _differing(one: dict[str, object], other: dict[str, object]) -> set[str]:
    """The fields, with no role and with short values, in which two rows differ."""
    return {
        name
        for name, value in one.items()
        if 0 < len(as_text(value)) < 60
        and as_text(other.get(name)) not in ("", as_text(value))
        and not (role_of(name).role or says(name, _OF_AN_ANSWER | words.ID))
    }


def _layouts(files: Sequence[Input]) -> Iterator[Remedy]:
    """Take a name from the last part of the path in which the files differ."""
    one, other = ([*file.name.split("/")[:-1], file.stem][::-1] for file in files[:2])
    depth = next(
        (n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), 0
    )
    for role in reversed(RUN_ROLES):
        yield Remedy(
            f"each {'folder' if depth else 'file'} is a {role}",
            {"layout": f"{{{role}}}" + "/*" * depth},
        )
