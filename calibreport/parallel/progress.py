"""A progress bar on standard error, for work that turns out to be long in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 0.7


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Give a function that advances the bar by some number of units ("B" for bytes)."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=unit, unit_scale=unit == "B", delay=QUIET_SECONDS, leave=False
    ) as bar:
        yield bar.update
