"""One way in which fields could give a grade, a confidence or both."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from calibreport.read.mapping.offers.profiles import correlation
from calibreport.read.refusals import merged_options
from calibreport.read.values.columns import Array


class Odds:
    """How strongly a field's name and values suggest a role. They only order the offers."""

    FAINT: Final = 0
    """Offered only for want of anything likely."""
    POSSIBLE: Final = 1
    LIKELY: Final = 2
    PLAIN: Final = 3


class Guess(NamedTuple):
    odds: float
    field: str
    meaning: str
    options: Mapping[str, Any]
    values: Array | None = None
    """The grade or the confidence that it gives to each sampled row."""


def together(grade: Guess, confidence: Guess) -> Guess:
    """A whole reading. Of two that look alike, the one whose confidence tells more comes first."""
    return Guess(
        grade.odds + confidence.odds + correlation(grade.values, confidence.values),
        grade.field,
        ", and ".join(filter(None, [grade.meaning, confidence.meaning])),
        merged_options(grade.options, confidence.options),
    )
