"""Complete a file's mapping from its survey."""

import re
from collections.abc import Sequence

from calibreport.read.mapping.file_mapping import FileMapping, Signal, Spellings
from calibreport.read.mapping.roles import (
    WEAK_GRADES,
    fields_for,
    is_judges_among,
    is_loose_confidence,
    matches,
    path_of,
    roles_in,
)
from calibreport.read.mapping.run_names import fixed_names, holds_names, names_for_gaps
from calibreport.read.mapping.survey import KINDS, Survey
from calibreport.read.runs.privacy import public_field
from calibreport.read.sources.inputs import NO_ROWS, Input, NotResultsError, UnreadableError
from calibreport.read.values.columns import filled
from calibreport.read.values.confidence import has_numbers
from calibreport.read.values.grades import Grade, without_letters
from calibreport.text import did_you_mean, listed, quoted

_HOW_TO_GRADE = (
    "Name the grade with --field correct=NAME, or grade by equality with "
    "--match PREDICTED EXPECTED."
)


def infer(file: Input, survey: Survey) -> FileMapping:
    choice = _Choice(file, survey)
    choice.check_for_results()
    signals, (fixed, given) = choice.signals(), fixed_names(file, survey.hints)
    fields: dict[str, Spellings] = {}
    for role in ("id", "attempt", "recorded_confidence", "model", "variant", "benchmark"):
        found = [] if role in given else choice.with_values(role)
        if role in ("variant", "benchmark") and role not in file.options.field:
            asking = [name for name in found if not holds_names(survey, name, fields)]
            choice.notes += [
                f"{public_field(n)} seems to hold questions, so it names no run." for n in asking
            ]
            found = [name for name in found if name not in asking]
        if found:
            fields[role] = choice.best(role, found)
    fixed, notes = names_for_gaps(survey, fields, fixed, signals)
    return FileMapping(signals, fields, fixed, (*choice.notes, *notes))


class _Choice:
    def __init__(self, file: Input, survey: Survey) -> None:
        self.file, self.survey, self.options = file, survey, file.options
        self.notes = list(survey.hints.notes)

    def candidates(self, role: str) -> list[str]:
        return fields_for(role, self.survey.fields, self.options.field, self.survey.hints.roles)

    def with_values(self, role: str) -> list[str]:
        return [name for name in self.candidates(role) if self.survey.has(KINDS[role], name)]

    def check_for_results(self) -> None:
        survey, named = self.survey, self.options.named_fields
        if not survey.size:
            raise NotResultsError(NO_ROWS)
        seen = f"Its fields are: {listed(survey.fields, 30)}."
        keys = matches(self.options.match[1], survey.fields) if self.options.match else []
        has_grade, has_confidence = (
            self.candidates("correct") or keys,
            self.candidates("confidence"),
        )
        is_one_answer = has_grade and (has_confidence or self.candidates("response"))
        if survey.hints.is_summary and not (self.file.is_named or is_one_answer):
            raise NotResultsError("one object, not rows of results")
        resembles = not survey.hints.roles and roles_in(survey.fields) & {"correct", "confidence"}
        if not (has_grade or has_confidence or resembles or (named and self.file.is_named)):
            advice = f"{seen} {_HOW_TO_GRADE} Name the confidence with --field confidence=NAME."
            raise NotResultsError("no grade or confidence field", advice)
        for name in named:
            if not matches(name, survey.fields):
                advice = did_you_mean(name, survey.fields)
                raise UnreadableError(f"no row has a field named {quoted(name)}. {advice}")
        if not has_grade:
            raise UnreadableError(f"there are confidences but no grade. {seen} {_HOW_TO_GRADE}")

    def signals(self) -> tuple[Signal, ...]:
        fields = self.survey.fields
        match = tuple(matches(name, fields)[0] for name in self.options.match or ())
        correct = () if match else self._grade()
        if len(named := self.options.field.get("confidence", ())) > 1:
            self.notes.append("Each confidence field makes a variant, so rows count once for each.")
            stated = {name: tuple(matches(name, fields)[:1]) for name in named}
        else:
            stated = {"": self._confidence()}
        return tuple(
            Signal(correct, match, own, self._replies_for(own), variant or None)
            for variant, own in stated.items()
        )

    def _grade(self) -> Spellings:
        first, found = self.candidates("correct")[0], self.with_values("correct")
        # An empty `correct` beside `success` is a run that has not been graded yet.
        if first not in found and not _is_weak(first):
            is_scorer = "correct" in self.survey.hints.roles
            found = [name for name in found if not (_is_weak(name) or is_scorer)]
        if self._is_free("correct") and found and _is_weak(found[0]):
            _check_agreement(self.survey, *found)
        return self.best("correct", found) or (first,)

    def _confidence(self) -> Spellings:
        found = self.with_values("confidence")
        if "confidence" not in self.options.field and all(map(is_loose_confidence, found)):
            # Text under a name such as confidence_reasoning does not compete.
            numeric = [n for n in found if has_numbers(self.survey.column("confidence", n))]
            found = numeric if numeric or self.candidates("response") else found
            if len(found) > 1:
                raise UnreadableError(
                    f"any of these may be the confidence: {listed(found)}. Name one with "
                    "--field confidence=NAME, or several to compare them as variants."
                )
        return self.best("confidence", found)

    def _replies_for(self, stated: Spellings) -> Spellings:
        is_needed = not stated or is_judges_among(stated[0], self.survey.fields)
        return self.best("response", self.with_values("response")) if is_needed else ()

    def _is_free(self, role: str) -> bool:
        """Whether neither the user nor the format has said which field serves a role."""
        return role not in self.options.field and role not in self.survey.hints.roles

    def best(self, role: str, found: Sequence[str]) -> Spellings:
        chosen, unused, kind = list(found[:1]), [], KINDS[role]
        for name in found[1:]:
            # Joined files may spell one field in two ways, which then never meet in a row.
            is_alias = self._is_free(role) and not _is_weak(name) and not is_loose_confidence(name)
            own, others = self.survey.column(kind, name), self.survey.column(kind, *chosen)
            if is_alias and not (filled(own) & filled(others)).any():
                chosen.append(name)
                first, other = self._shown(found[0]), self._shown(name)
                self.notes.append(f"Rows without {first} have {other} instead.")
            else:
                unused.append(self._shown(name))
        if unused:
            names = listed(dict.fromkeys(unused), 4)
            self.notes.append(f"For {role}, {self._shown(found[0])} was used and not {names}.")
        return tuple(chosen)

    def _shown(self, name: str) -> str:
        """Notes are published, and a key between two others may be data, such as an answer."""
        is_known = any(name in names for names in self.survey.hints.roles.values())
        return public_field(name if is_known else re.sub(r"\..+\.", ".*.", name))


def _is_weak(name: str) -> bool:
    return path_of(name.removesuffix(".value"))[-1] in WEAK_GRADES


def _check_agreement(survey: Survey, first: str, *others: str) -> None:
    chosen = without_letters(survey.column("grade", first))
    right, wrong = chosen == Grade.RIGHT, chosen == Grade.WRONG
    for name in others:
        other = without_letters(survey.column("grade", name))
        differ = (right & (other == Grade.WRONG)) | (wrong & (other == Grade.RIGHT))
        # Scores that vary where the chosen field never does disagree with it too.
        if differ.any() or ((other == Grade.PARTIAL).any() and not (wrong & filled(other)).any()):
            raise UnreadableError(
                f"{first} and {name} disagree, and either may only mean that the call worked. "
                f"Name the grade with --field correct={first} or --field correct={name}."
            )
