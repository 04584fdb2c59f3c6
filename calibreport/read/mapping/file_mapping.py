"""What a file's fields mean. Options fill it in, inference completes it, and `check` prints it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from calibreport.grouping import grouped

Spellings = tuple[str, ...]
"""One field, and then any others that stand in for it in rows that lack it."""


@dataclass(frozen=True)
class Signal:
    """A grade with its confidence. Each signal makes its own runs from the same rows.

    The grade comes from one of `correct`, `match` and `label`. The confidence comes from
    `confidence` or `probabilities`, or else from the `response`.
    """

    correct: Spellings = ()
    match: tuple[str, ...] = ()
    """The prediction and the key, whose equality is the grade."""
    label: Spellings = ()
    """The true class, which the likeliest one must be."""
    confidence: Spellings = ()
    probabilities: Spellings = ()
    response: Spellings = ()
    """The replies that give the confidence, or that a judge's is checked against."""
    positive: str | None = None
    """The label that a single probability is of."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The model, benchmark, variant or attempt that its fields' names give."""

    @property
    def grade_field(self) -> str:
        return (self.correct or self.match or self.label)[0]

    @property
    def confidence_field(self) -> str:
        """Empty where the replies give the confidence."""
        return (*self.confidence, *self.probabilities, "")[0]

    def by_role(self) -> dict[str, str]:
        roles = {"correct": self.correct or (" = ".join(self.match),), "label": self.label}
        roles |= {"confidence": self.confidence, "probabilities": self.probabilities}
        roles |= {"response": self.response}
        return {role: names[0] for role, names in roles.items() if any(names)}


@dataclass(frozen=True)
class FileMapping:
    signals: tuple[Signal, ...]
    fields: Mapping[str, Spellings]
    """For the roles that all signals share: the question, the attempt and the names of the run."""
    fixed: Mapping[str, str]
    """The model, benchmark, variant and attempt of rows that have none of their own."""
    inputs: tuple[str, ...] = ()
    """With no id, the fields that together tell the questions apart, such as text and image."""
    repeats_are_attempts: bool = False
    """Whether rows of one question all count, rather than being a resumed run's duplicates."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Sentences on the choices that were made. They are published."""

    def fields_in_use(self) -> set[str]:
        compared = {name for signal in self.signals for name in signal.match}
        return compared.union(*self.by_role().values())

    def by_role(self) -> dict[str, list[str]]:
        """The fields that serve each role."""
        roles = grouped(pair for signal in self.signals for pair in signal.by_role().items())
        shared = {role: [spellings[0]] for role, spellings in self.fields.items()}
        questions = {"id": list(self.inputs)} if self.inputs else {}
        return {role: [*dict.fromkeys(own)] for role, own in roles.items()} | questions | shared
