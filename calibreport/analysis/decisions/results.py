"""The parts of a report that decisions rest on. Field names are the keys of metrics.json."""

from typing import Literal

import numpy as np
from msgspec import Struct


class Guarantee(Struct, frozen=True):
    """With 95% confidence, at most `risk` of the answers that reach `threshold` are wrong."""

    risk: float
    threshold: float | None
    """On the stated confidence. None where no threshold can be shown to hold."""
    share: float
    """Of the graded questions, those that reach it."""
    error: float | None
    """Of those, the share that were wrong."""
    questions_needed: int | None = None
    """Where a threshold looks good but is unproven: about how many questions would prove it."""


class ConfidenceMap(Struct, frozen=True):
    """From stated confidence to the chance of being right, with straight lines between points."""

    stated: tuple[float, ...]
    corrected: tuple[float, ...]
    typical: float
    """The run's median confidence, which is the one to quote."""
    tells_nothing: bool
    """Its confidence is shown not to sort right from wrong, so a map can only give its accuracy."""
    backwards: bool = False
    """It tells nothing that a rising map can use, because it is higher on the wrong answers."""

    def __call__(self, stated: float) -> float:
        return float(np.interp(stated, self.stated, self.corrected))


class Leader(Struct, frozen=True):
    """The run that answers most of a benchmark at one risk."""

    model: str
    benchmark: str
    variant: str | None
    guarantee: Guarantee
    """It holds although the run was picked from several, so it may be stricter than its own."""
    among: int


class Breach(Struct, frozen=True):
    """A threshold or a map that was fitted on `benchmark` and clearly fails on `fails_on`."""

    model: str
    benchmark: str
    variant: str | None
    kind: Literal["threshold", "map"]
    fails_on: str
    """The benchmark where it fails worst."""
    failures: int
    """How many of the model's other benchmarks it clearly fails on."""
    tried: int
    threshold: float | None
    """None for a map."""
    promised: float
    """A threshold's risk, or the accuracy that the map expects there."""
    found: float
    """The share wrong among the answers that reach the threshold, or the accuracy, there."""
    stated: float | None = None
    """Where a map fails only on some of the answers, their mean confidence."""


class Suspect(Struct, frozen=True):
    """A question that most runs got confidently wrong. Its key may be what is wrong."""

    benchmark: str
    id: str
    runs: int
    """The runs that have a grade for it, of those that state confidences."""
    wrong: int
    confidently_wrong: int
    confidence: float
    """The mean over the runs that were confidently wrong."""
    question: str = ""
    answer: str = ""
    """The commonest wrong answer."""
    agreeing: int = 0
    """The runs that gave that answer; 0 where the input has no answers."""
    expected: str = ""


class Decisions(Struct, frozen=True):
    """What is decided across runs."""

    leaders: tuple[Leader, ...] = ()
    """At most one for each benchmark."""
    breaches: tuple[Breach, ...] = ()
    """The worst first. At most one of each kind for a run."""
    suspects: tuple[Suspect, ...] = ()
    """Only where examples were asked for: that many for each benchmark, the likeliest first."""
