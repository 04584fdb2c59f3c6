"""The candidates for each role in one file, and the account of which were chosen."""

import re
from collections.abc import Iterable, Sequence

from calibreport.privacy import public_field
from calibreport.read.formats.json import jsonl
from calibreport.read.mapping.file_mapping import Spellings
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.patterns import NO_FIELD, fields_for, fields_named
from calibreport.read.mapping.roles import EXACT, WEAK_GRADES, role_of
from calibreport.read.survey.survey import KINDS, Survey
from calibreport.read.values.columns import filled
from calibreport.text import listed

_NATIVE = ["model", "benchmark", "id", "correct", "confidence"]


class Chooser:
    def __init__(self, survey: Survey, options: ReadOptions) -> None:
        self.survey, self.options = survey, options
        self.notes = dict.fromkeys(survey.hints.notes)

    def candidates(self, role: str) -> list[str]:
        return fields_for(role, self.survey.fields, self.options.field, self.survey.hints.roles)

    def with_values(self, role: str) -> list[str]:
        return [name for name in self.candidates(role) if self.survey.has(KINDS[role], name)]

    def is_named(self, role: str) -> bool:
        """Whether an option says which of this file's fields serves a role, or that none does."""
        names = self.options.field.get(role, ())
        return NO_FIELD in names or bool(fields_named(names, self.survey.fields))

    @property
    def is_native(self) -> bool:
        """Whether the rows start as `convert` writes them. Their other fields are only kept."""
        core = [name for name in self.survey.fields if name not in ("variant", "attempt")]
        is_as_written = self.survey.format == jsonl.NAME and core[: len(_NATIVE)] == _NATIVE
        return is_as_written and not (self.options.match or self.options.field)

    def is_free(self, role: str) -> bool:
        return not self.is_named(role) and role not in self.survey.hints.roles

    def best(self, role: str, found: Sequence[str]) -> Spellings:
        """The first field, with any that spell it another way and so never meet it in a row."""
        chosen, unused, kind = list(found[:1]), [], KINDS[role]
        for name in found[1:]:
            clue = role_of(name)
            is_synonym = self.is_free(role) and clue.tier == EXACT and clue.known not in WEAK_GRADES
            own, others = self.survey.column(kind, name), self.survey.column(kind, *chosen)
            if is_synonym and not (filled(own) & filled(others)).any():
                chosen.append(name)
                self.note(f"Rows without {self.shown(found[0])} have {self.shown(name)} instead.")
            else:
                unused.append(name)
        self.note_unused(role, found[:1], unused)
        return tuple(chosen)

    def note(self, sentence: str) -> None:
        self.notes[sentence] = None

    def note_unused(self, role: str, used: Sequence[str], unused: Iterable[str]) -> None:
        if others := listed(dict.fromkeys(map(self.shown, unused)), 4):
            names = listed(dict.fromkeys(map(self.shown, used)), 2)
            self.note(f"For {role}, {names} {'were' if used[1:] else 'was'} used and not {others}.")

    def shown(self, name: str) -> str:
        """Notes are published, and a key between two others may be data, such as an answer."""
        is_known = any(name in names for names in self.survey.hints.roles.values())
        return public_field(name if is_known else re.sub(r"\..+\.", ".*.", name))
