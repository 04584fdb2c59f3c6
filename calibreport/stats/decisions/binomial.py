"""The binomial distribution's tails, exactly and at any size.

SciPy has it, but takes longer to import than a whole report's thresholds take to find.
"""

import math
from functools import lru_cache

from calibreport.stats.proportions import normal_cut

_NEGLIGIBLE = 1e-12


@lru_cache(maxsize=4096)
def at_most(errors: int, answers: int, risk: float) -> float:
    """The chance of this many errors or fewer, where `errors` is not above the number expected.

    >>> round(at_most(1, 100, 0.05), 6)
    0.037081
    """
    if errors < 0:
        return 0.0
    right = answers - errors
    ways = math.lgamma(answers + 1) - math.lgamma(errors + 1) - math.lgamma(right + 1)
    term = total = math.exp(ways + errors * math.log(risk) + right * math.log1p(-risk))
    odds, small = (1 - risk) / risk, term * _NEGLIGIBLE
    for k in range(errors, 0, -1):
        term *= odds * k / (answers - k + 1)
        total += term
        if term <= small:
            break
    return total


def at_least(errors: int, answers: int, risk: float) -> float:
    """The chance of this many errors or more, where `errors` is not below the number expected."""
    return at_most(answers - errors, answers, 1 - risk)


def is_clearly_under(errors: int, answers: int, risk: float, level: float) -> bool:
    """Whether so few errors have a chance of `level` at most, if the error rate is `risk`.

    From one under the expected number down, that also holds where the answers' chances of error
    differ and only their mean is `risk` (Hoeffding, 1956).
    """
    short = answers * risk - errors
    if short < 1 or level <= 0:
        return False
    # Chernoff's bound settles most cases with no sum.
    return math.exp(-(short**2) / (2 * answers * risk)) <= level or (
        at_most(errors, answers, risk) <= level
    )


def most_errors(answers: int, risk: float, level: float) -> int:
    """The most errors that are clearly under `risk`; −1 if even none would not be.

    >>> most_errors(58, 0.05, 0.05), most_errors(59, 0.05, 0.05), most_errors(1000, 0.05, 0.05)
    (-1, 0, 38)
    """
    deviation = math.sqrt(answers * risk * (1 - risk))
    errors = max(int(answers * risk - normal_cut(level) * deviation), 0)
    while is_clearly_under(errors, answers, risk, level):
        errors += 1
    while errors >= 0 and not is_clearly_under(errors, answers, risk, level):
        errors -= 1
    return errors


def answers_needed(error: float, risk: float, level: float) -> float:
    """About how many answers, with this lower share of errors, would be clearly under `risk`.

    >>> [math.ceil(answers_needed(error, 0.05, 0.05)) for error in (0, 0.03)]
    [59, 355]
    """
    if error == 0:
        return math.log(level) / math.log1p(-risk)
    # The tail is nearly normal in the roots of the counts, which gives a quadratic in √answers.
    cut, margin = normal_cut(level), risk - error
    slope, constant = cut * math.sqrt((1 - error) * risk), cut**2 / 4 - (1 - risk)
    return ((slope + math.sqrt(slope**2 - 4 * margin * constant)) / (2 * margin)) ** 2
