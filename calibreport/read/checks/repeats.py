"""Rows or files that claim the same run, and the options that would tell them apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from calibreport.answers import RunName
from calibreport.read.checks.pooling import Row, as_row, role_named_by, run_remedies, telling_apart
from calibreport.read.faults import SEVERAL, Fault, look_up
from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.run_names import without_part_number
from calibreport.read.mapping.offers.profiles import Profile
from calibreport.read.mapping.roles import RUN_ROLES, id_like, question_texts
from calibreport.read.mapping.words import says
from calibreport.read.refusals import Remedy
from calibreport.read.sources.inputs import Input
from calibreport.text import listed, quoted

_POOLED = Remedy("every row counts, as an attempt", {"duplicates": "attempts"})
_GRADE_WORDS = ("ungraded", "right", "wrong", "declined", "ungraded")
_LAST = Remedy("the later row replaces the earlier", {"duplicates": "last"})
_MOST_FIELDS = 2


class Claim(NamedTuple):
    file: Input
    mapping: FileMapping
    row: int
    grade: int
    confidence: float

    @property
    def id_field(self) -> str:
        return self.mapping.by_role().get("id", [""])[0]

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


def conflict_fault(pairs: Sequence[tuple[Claim, Claim]], count: int) -> Fault:
    """`pairs` are the first of `count` rows, each with an earlier one that it disagrees with."""
    answers = [answer for pair in pairs for answer in pair]
    files = {each.file.name: each.file for each in answers}
    found = {
        name: look_up(file, np.array([each.row for each in answers if each.file is file]))
        for name, file in files.items()
    }

    def cells(answer: Claim) -> dict[str, object]:
        _, chunk, index = found[answer.file.name][answer.row]
        return chunk.fields_at(index)

    def place(answer: Claim) -> str:
        return answer.file.place(found[answer.file.name][answer.row][0])

    places = [
        f"{place(now)}: question {quoted(cells(now).get(now.id_field))} is {now}, "
        f"but {before} in {place(before)}."
        for before, now in pairs
    ]
    rows = [[as_row(cells(each)) for each in pair] for pair in pairs[:SEVERAL]]
    before, now = pairs[0]
    layouts = [] if before.file is now.file else _layouts([before.file, now.file])
    remedies = [*_fields_that_differ(rows, now), *layouts, _LAST, _POOLED]
    return Fault(places, "", count - len(places), remedies)


def _fields_that_differ(pairs: Sequence[Sequence[Row]], answer: Claim) -> Iterator[Remedy]:
    """Such a field may name another run, or show that the id is not the question's."""
    names = tuple(pairs[0][0])
    apart = [set(telling_apart(*pair)) for pair in pairs]
    differing = sorted(set.intersection(*apart) or set.union(*apart))
    # A setting comes again with other questions, as a text or a request's id does not.
    counts = {name: len({row.get(name) for pair in pairs for row in pair}) for name in names}
    fields = [name for name in differing if counts[name] <= max(len(pairs), 2)]
    named = [name for name in differing if role_named_by(name) or says(name, words.REPEAT)]
    worded = [name for name in fields if not Profile(name, [pairs[0][0][name]]).is_fractional]
    texts = question_texts(names)[:1]
    likeliest = [name for name in dict.fromkeys([*named, *worded]) or fields if name not in texts]
    for field in likeliest[:_MOST_FIELDS]:
        yield from run_remedies(field, answer.mapping)
    for field in (*texts, *id_like(names)):
        if field != answer.id_field and all(a.get(field) != b.get(field) for a, b in pairs):
            options = {"field": {"id": field}, **_POOLED.options}
            yield Remedy(f"{field} tells the questions apart", options)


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
