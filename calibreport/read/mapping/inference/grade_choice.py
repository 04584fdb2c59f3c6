"""Choose the field that holds the grade, where one plainly does."""

from collections.abc import Sequence

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.offers.profiles import BEYOND_CHANCE, Profile, agreement
from calibreport.read.mapping.offers.suggestions import MOST_OFFERS, suggestions
from calibreport.read.mapping.roles import EXACT, PAIRED, WEAK_GRADES, path_of, role_of
from calibreport.read.mapping.words import says
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import filled
from calibreport.read.values.grades import Grade, is_flag, without_letters
from calibreport.text import listed


def choose_grade(chooser: Chooser, among: Sequence[str] | None = None) -> Spellings:
    """The best of the candidates, or of those `among` them that go with one confidence."""
    survey = chooser.survey
    names = sorted(among or chooser.candidates("correct"), key=lambda name: not is_strong(name))
    if not chooser.is_free("correct"):
        names = chooser.candidates("correct")
        # A scorer that has graded nothing is not replaced by the next.
        return chooser.best(
            "correct", [n for n in names if n == names[0] or survey.has("grade", n)]
        )
    found = [name for name in names if _may_be_the_grade(survey, name, is_paired=bool(among))]
    if names and is_strong(names[0]) and not survey.has("grade", names[0]):
        # An empty `correct` beside `success` is a run that has not been graded yet.
        found = [name for name in found if is_strong(name)] or names[:1]
    if any(is_strong(name) and is_flag(survey.column("grade", name)) for name in found):
        found = [name for name in found if not _holds_words(survey, name)]
    if found and _is_the_key(survey, found[0]):
        return ()
    if found:
        _check_agreement(survey, *found)
    return chooser.best("correct", found or [n for n in names[:1] if not is_weak(n)])


def is_strong(name: str) -> bool:
    clue = role_of(name)
    return bool(clue.known) and clue.known not in WEAK_GRADES and clue.tier < PAIRED


def is_weak(name: str) -> bool:
    """A name with an extra word, or a nested one that may only say that the call worked."""
    is_plain = role_of(name).tier == EXACT and len(path_of(name.removesuffix(".value"))) == 1
    return not (is_strong(name) or is_plain)


def varies(survey: Survey, name: str) -> bool:
    grades = without_letters(survey.column("grade", name))
    return bool((grades == Grade.RIGHT).any() and (grades == Grade.WRONG).any())


def _may_be_the_grade(survey: Survey, name: str, *, is_paired: bool) -> bool:
    clue, grades = role_of(name), survey.column("grade", name)
    if not survey.has("grade", name) or not is_weak(name) or is_paired:
        return survey.has("grade", name)
    if not is_flag(grades):
        return clue.tier == EXACT  # Such as a score, which then needs a pass mark.
    return clue.tier < PAIRED and varies(survey, name)


def _holds_words(survey: Survey, name: str) -> bool:
    """As `correct` does where it is the answer key."""
    grades = survey.column("grade", name)
    return bool(2 * np.count_nonzero(grades == Grade.UNKNOWN) > np.count_nonzero(grades))


def _is_the_key(survey: Survey, name: str) -> bool:
    """Whether values that are no grades agree with those of a prediction."""
    if without_letters(survey.column("grade", name)).max() < Grade.UNKNOWN:
        return False
    key = Profile(name, survey.sample.own(name))
    answers = (n for n in survey.fields if n != name and says(n, words.DECISION))
    return any(agreement(Profile(n, survey.sample.own(n)), key) > BEYOND_CHANCE for n in answers)


def _check_agreement(survey: Survey, first: str, *others: str) -> None:
    rivals = [name for name in others if is_strong(name) or not is_strong(first)]
    is_native = role_of(first).known == "correct" and not role_of(first).extra
    if rivals and is_native and bool in map(type, survey.sample.own(first)):
        rivals = [name for name in rivals if role_of(name).known == "is_correct"]
    if rivals := [name for name in rivals if _disagree(survey, first, name)]:
        wide = [each for each in suggestions(survey.sample.columns) if "{" in each.as_flags()]
        single = [Remedy(f"{n} is the grade", {"field": {"correct": n}}) for n in (first, *rivals)]
        raise UnreadableError(
            f"{first} disagrees with {listed(rivals, 4)}, and any of them may be the grade.",
            remedies=[*wide[:2], *single][:MOST_OFFERS],
        )


def _disagree(survey: Survey, first: str, second: str) -> bool:
    one, other = (without_letters(survey.column("grade", name)) for name in (first, second))
    right, wrong = one == Grade.RIGHT, one == Grade.WRONG
    if is_strong(first) and not is_flag(other):
        return False
    # Scores that vary where the first field never does disagree with it too.
    never_wrong = (other == Grade.PARTIAL).any() and not (wrong & filled(other)).any()
    differ = (right & (other == Grade.WRONG)) | (wrong & (other == Grade.RIGHT))
    return bool(differ.any() or (never_wrong and right.any()))
