"""Small pieces of English that findings and reports share."""

from collections.abc import Sequence

from calibreport.stats.sample import Interval
from calibreport.text import counted


def whole(fraction: float) -> str:
    """In whole points, except that nothing short of 100 is rounded up to it."""
    points = 100 * abs(fraction)
    return f"{points:.1f}" if 99.5 <= points < 99.95 else f"{points:.0f}"


def points(fraction: float) -> str:
    """
    >>> points(0.392), points(0.025)
    ('39 points', '2.5 points')
    """
    return f"{100 * fraction:.{int(fraction < 0.1)}f} points"


def from_to(before: float, after: float) -> str:
    """With a decimal place where whole points would hide the change."""
    places = 1 if abs(after - before) < 0.02 else 0
    return f"{100 * before:.{places}f} to {100 * after:.{places}f}"


def span(interval: Interval) -> str:
    low, high = map(whole, interval)
    return low if low == high else f"{low} to {high}"


def with_interval(value: float, interval: Interval) -> str:
    """
    >>> with_interval(0.392, (0.371, 0.41)), with_interval(0.025, (0, 0.029))
    ('39 (95% interval 37 to 41)', '2.5 (95% interval 0.0 to 2.9)')
    """
    middle, low, high = (f"{100 * each:.{int(value < 0.1)}f}" for each in (value, *interval))
    return f"{middle} (95% interval {low} to {high})"


def listing(items: Sequence[str], most: int = 3, joiner: str = "and") -> str:
    """
    >>> listing(["a", "b"]), listing(list("abcde"), most=2)
    ('a and b', 'a, b and 3 others')
    """
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} others"]
    *first, last = items
    return f"{', '.join(first)} {joiner} {last}" if first else last


def is_or_are(items: Sequence[object]) -> str:
    return "is" if len(items) == 1 else "are"


def too_close(rivals: Sequence[str], other: str = "it") -> str:
    who = listing(rivals) if len(rivals) <= 2 else counted(len(rivals), "other")
    return f"{who} {is_or_are(rivals)} too close to tell apart from {other}"
