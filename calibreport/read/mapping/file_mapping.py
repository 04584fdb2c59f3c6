"""What a file's fields mean. Options fill it in, inference completes it, and `check` prints it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from calibreport.read.mapping.survey import Kind

Spellings = tuple[str, ...]
"""One field, and then any others that stand in for it in rows that lack it."""


@dataclass(frozen=True)
class Signal:
    """A grade with its confidence. Each signal makes its own runs from the same rows."""

    correct: Spellings = ()
    match: tuple[str, ...] = ()
    """The prediction and the key, whose equality is the grade."""
    confidence: Spellings = ()
    response: Spellings = ()
    """The replies that give the confidence, or that a judge's is checked against."""
    variant: str | None = None

    @property
    def stated(self) -> tuple[Kind, *Spellings]:
        """The survey's column that holds the confidence."""
        return ("confidence", *self.confidence) if self.confidence else ("reply", *self.response)


@dataclass(frozen=True)
class FileMapping:
    signals: tuple[Signal, ...]
    fields: Mapping[str, Spellings]
    """For the roles that all signals share: the question, the attempt and the names of the run."""
    fixed: Mapping[str, str]
    """The model, benchmark, variant and attempt of rows that have none of their own."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Sentences on the choices that were made. They are published."""

    def by_role(self) -> dict[str, str]:
        """The fields that serve each role."""
        roles = {
            "correct": [" = ".join(each.match or each.correct[:1]) for each in self.signals],
            "confidence": [name for each in self.signals for name in each.confidence[:1]],
            "response": [name for each in self.signals for name in each.response[:1]],
            **{role: list(spellings[:1]) for role, spellings in self.fields.items()},
        }
        return {role: ", ".join(dict.fromkeys(names)) for role, names in roles.items() if names}
