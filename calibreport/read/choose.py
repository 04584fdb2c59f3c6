"""Choose the field that serves each role, once the whole file has been seen."""

import re
from collections.abc import Callable

import numpy as np

from calibreport.read.mapping.roles import (
    WEAK_GRADES,
    is_loose_confidence,
    matches,
    path_of,
    roles_in,
)
from calibreport.read.runs.privacy import public_field
from calibreport.read.scan import MATCH, Array, Scan, filled, has_numbers
from calibreport.read.sources.inputs import NO_ROWS, Input, NotResultsError, UnreadableError
from calibreport.read.values.grades import Grade, Grades, without_letters
from calibreport.read.values.numbers import STATED, Stated
from calibreport.text import did_you_mean, listed, quoted

_HOW_TO_GRADE = (
    "Name the grade with --field correct=NAME, or grade by equality with "
    "--match PREDICTED EXPECTED."
)


class Chooser:
    """Hands out each role's array, and keeps the account of what was chosen."""

    def __init__(self, file: Input, scan: Scan) -> None:
        self.scan, self.options = scan, file.options
        self.fields: dict[str, str] = {}
        self.notes = list(scan.notes)
        self._check_for_results(file)

    def _check_for_results(self, file: Input) -> None:
        scan, options = self.scan, self.options
        if not scan.size:
            raise NotResultsError(NO_ROWS)
        seen = f"Its fields are: {listed(scan.fields, 30)}."
        has_grade = bool(scan.candidates("correct")) or scan.has_values("correct", MATCH)
        has_confidence = bool(scan.candidates("confidence"))
        is_one_answer = has_grade and (has_confidence or scan.candidates("response"))
        if scan.is_summary and not (file.is_named or is_one_answer):
            raise NotResultsError("one object, not rows of results")
        looks_like_results = not scan.pinned and roles_in(scan.fields) & {"correct", "confidence"}
        if not (
            has_grade
            or has_confidence
            or looks_like_results
            or (options.named_fields and file.is_named)
        ):
            advice = f"{seen} {_HOW_TO_GRADE} Name the confidence with --field confidence=NAME."
            raise NotResultsError("no grade or confidence field", advice)
        for name in options.named_fields:
            if not matches(name, scan.fields):
                advice = did_you_mean(name, scan.fields)
                raise UnreadableError(f"no row has a field named {quoted(name)}. {advice}")
        if not has_grade:
            raise UnreadableError(f"there are confidences but no grade. {seen} {_HOW_TO_GRADE}")

    def take(self, role: str, accept: Callable[[str, Array], bool] | None = None) -> Array | None:
        """The array of the best field that has values, or None if there is no such field."""
        arrays = self._arrays(role)
        if accept and role not in self.options.field:
            arrays = {name: array for name, array in arrays.items() if accept(name, array)}
        return self._best(role, arrays)

    def grades(self) -> Grades:
        if self.options.match:
            self.fields["correct"] = " = ".join(self.options.match)
            if self.scan.has_values("correct", MATCH):
                return self.scan.take("correct", MATCH)
            return np.zeros(self.scan.size, np.uint8)
        arrays = {name: without_letters(each) for name, each in self._arrays("correct").items()}
        first = self.scan.candidates("correct")[0]
        # An empty `correct` beside `success` is a run that has not been graded yet.
        if first not in arrays and not _is_weak(first):
            is_scorer = "correct" in self.scan.pinned
            arrays = {n: each for n, each in arrays.items() if not (_is_weak(n) or is_scorer)}
        if self._is_free("correct") and arrays and _is_weak(next(iter(arrays))):
            _check_agreement(arrays)
        self.fields["correct"] = first
        grades = self._best("correct", arrays)
        return np.zeros(self.scan.size, np.uint8) if grades is None else grades

    def confidences(self) -> dict[str, Stated]:
        """Each confidence field by its name. There are several only if several were named."""
        arrays = self._arrays("confidence")
        if len(named := self.options.field.get("confidence", ())) > 1:
            chosen = [matches(name, self.scan.fields)[0] for name in named]
            self.fields["confidence"] = ", ".join(chosen)
            self.notes.append("Each confidence field makes a variant, so rows count once for each.")
            return {name: arrays.get(name, np.zeros(self.scan.size, STATED)) for name in chosen}
        if not named and arrays and all(map(is_loose_confidence, arrays)):
            # Text under a name such as confidence_reasoning does not compete.
            numeric = {name: array for name, array in arrays.items() if has_numbers(array)}
            arrays = numeric if numeric or self.scan.candidates("response") else arrays
            if len(arrays) > 1:
                raise UnreadableError(
                    f"any of these may be the confidence: {listed(arrays)}. Name one with "
                    "--field confidence=NAME, or several to compare them as variants."
                )
        first = next(iter(arrays), "")
        stated = self._best("confidence", arrays)
        return {} if stated is None else {first: stated}

    def _is_free(self, role: str) -> bool:
        """Whether neither the user nor the format has said which field serves a role."""
        return role not in self.options.field and role not in self.scan.pinned

    def _arrays(self, role: str) -> dict[str, Array]:
        names = [name for name in self.scan.candidates(role) if self.scan.has_values(role, name)]
        return {name: self.scan.take(role, name) for name in names}

    def _best(self, role: str, arrays: dict[str, Array]) -> Array | None:
        if not arrays:
            return None
        (first, best), *others = arrays.items()
        self.fields[role] = first
        unused = []
        for name, array in others:
            # Joined files may spell one field in two ways, which then never meet in a row.
            is_alias = self._is_free(role) and not _is_weak(name) and not is_loose_confidence(name)
            if is_alias and not (filled(best) & filled(array)).any():
                best = np.where(filled(best), best, array)
                self.notes.append(
                    f"Rows without {self._shown(first)} have {self._shown(name)} instead."
                )
            else:
                unused.append(name)
        if unused:
            names = listed(dict.fromkeys(map(self._shown, unused)), 4)
            self.notes.append(f"For {role}, {self._shown(first)} was used and not {names}.")
        return best

    def _shown(self, name: str) -> str:
        """Notes are published, and a key between two others may be data, such as an answer."""
        is_known = any(name in names for names in self.scan.pinned.values())
        return public_field(name if is_known else re.sub(r"\..+\.", ".*.", name))


def _is_weak(name: str) -> bool:
    return path_of(name.removesuffix(".value"))[-1] in WEAK_GRADES


def _check_agreement(arrays: dict[str, Grades]) -> None:
    (first, chosen), *others = arrays.items()
    right, wrong = chosen == Grade.RIGHT, chosen == Grade.WRONG
    for name, other in others:
        differ = (right & (other == Grade.WRONG)) | (wrong & (other == Grade.RIGHT))
        # Scores that vary where the chosen field never does disagree with it too.
        if differ.any() or ((other == Grade.PARTIAL).any() and not (wrong & filled(other)).any()):
            raise UnreadableError(
                f"{first} and {name} disagree, and either may only mean that the call worked. "
                f"Name the grade with --field correct={first} or --field correct={name}."
            )
