"""Choose the fields that hold the confidence, where no option names them."""

from collections.abc import Sequence

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.run_names import is_text
from calibreport.read.mapping.offers.profiles import ROWS_TO_TELL
from calibreport.read.mapping.offers.vectors import adds_up
from calibreport.read.mapping.patterns import NO_FIELD
from calibreport.read.mapping.roles import (
    EXACT,
    NESTING_DOT,
    PAIRED,
    candidates,
    is_judges,
    role_of,
)
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.survey.survey import Kind, Survey
from calibreport.read.values.columns import filled
from calibreport.read.values.confidence import contradicts_replies, has_numbers, holds_shares
from calibreport.text import listed


def choose_confidences(chooser: Chooser, grade: str) -> list[Spellings]:
    """Those that go with a grade's field. Several make variants, and none leaves the replies."""
    survey, found = chooser.survey, chooser.with_values("confidence")
    if not chooser.is_free("confidence"):
        return _unless_about_the_verdict(chooser, found)
    if chooser.is_native and not chooser.with_values("response"):
        return [("confidence",)]
    # A confidence whose twin is another grade belongs to that one.
    taken = {role_of(name).tag for name in candidates(survey.fields)["correct"] if name != grade}
    own = [
        name
        for name in found
        if not is_judges(name)
        and role_of(name).tier < PAIRED
        and not (role_of(name).tag and role_of(name).tag in taken)
    ]
    exact = [name for name in own if role_of(name).tier == EXACT]
    numeric = [n for n in own if n not in exact and holds_shares(survey.column("confidence", n))]
    if len(numeric) > 1 and not _are_variants(survey, numeric):
        own, numeric = exact, []
    if exact and numeric and role_of(exact[0]).known in words.PROBABILITY:
        raise _doubt([exact[0], *numeric], "and a probability may be of something else")
    if exact:
        return [
            chooser.best("confidence", [*exact, *(name for name in found if name not in exact)])
        ]
    if numeric:
        chooser.note_unused("confidence", numeric, [name for name in found if name not in numeric])
        return [(name,) for name in numeric]
    judges = [name for name in found if is_judges(name) and role_of(name).tier < PAIRED]
    # Words such as "high" count only where nothing else can give the confidence.
    worded = [name for name in own if not has_numbers(survey.column("confidence", name))]
    if judges or chooser.with_values("response"):
        return _unless_about_the_verdict(chooser, judges)
    return [(name,) for name in worded if bool not in map(type, survey.sample.own(name))]


def _are_variants(survey: Survey, names: Sequence[str]) -> bool:
    """Not if there is one for each option, or their names are data."""
    numbers = np.column_stack([survey.column("confidence", name)["number"] for name in names])
    is_split = len(numbers) >= ROWS_TO_TELL and adds_up(numbers[~np.isnan(numbers).any(axis=1)])
    return not (is_split or is_text(names) or are_keyed_by_data(survey, "confidence", names))


def are_keyed_by_data(survey: Survey, kind: Kind, names: Sequence[str]) -> bool:
    """Nested fields that most rows lack have keys such as answers, which must not name a run."""
    nested = [name for name in names if NESTING_DOT.search(name)]
    cells = sum(np.count_nonzero(filled(survey.column(kind, name))) for name in nested)
    return bool(2 * cells < len(nested) * survey.size)


def _unless_about_the_verdict(chooser: Chooser, found: Sequence[str]) -> list[Spellings]:
    """A judge's confidence is the model's, copied out, unless the replies say otherwise."""
    survey, replies = chooser.survey, chooser.with_values("response")[:1]
    if not (
        found
        and replies
        and contradicts_replies(
            survey.column("confidence", found[0]), survey.column("reply", *replies)
        )
    ):
        return [chooser.best("confidence", found)] if found else []
    if not chooser.is_free("confidence"):
        raise _doubt([found[0], NO_FIELD], "and it disagrees with most of the replies")
    chooser.note(f"{chooser.shown(found[0])} disagrees with the replies, which were followed.")
    return []


def _doubt(names: Sequence[str], cause: str) -> UnreadableError:
    meanings = {name: f"{name} is the model's confidence" for name in names}
    if NO_FIELD in meanings:
        meanings[NO_FIELD] = "the replies state the confidence"
    return UnreadableError(
        f"the confidence may be {listed([n for n in names if n != NO_FIELD], 4)}, {cause}.",
        remedies=[Remedy(why, {"field": {"confidence": name}}) for name, why in meanings.items()],
    )
