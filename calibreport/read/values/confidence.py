"""A confidence field's values as shares, and whether a judge made them up."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibreport.read.formats.chunk import Column
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.values.columns import as_numbers, per_distinct
from calibreport.read.values.numbers import STATED, Form, Stated, shares_in_run, to_number
from calibreport.text import MISSING_WORDS, as_text, as_word

Shares = NDArray[np.float64]
Scale = float | str | None

_ROWS_TO_DOUBT_A_JUDGE = 5
_ROUNDING = 0.011
_RANGES: dict[Scale, tuple[float, Any]] = {
    None: (0, 100),
    "mixed": (0, 100),
    "log": (-math.inf, 1e-6),
    "logit": (-math.inf, math.inf),
}


def read_stated(values: Column, options: ReadOptions) -> Stated:
    if (numbers := as_numbers(values)) is None:
        values = [as_text(value) if type(value) is bool else value for value in values]
        return per_distinct(values, lambda value: _stated(value, options), STATED)
    stated = np.empty(len(numbers), STATED)
    with np.errstate(over="ignore"):
        stated["number"] = numbers.round(9)
    for code in _missing_codes(options):
        stated["number"][numbers == code] = np.nan
    stated["form"] = np.where(np.isnan(stated["number"]), Form.NONE, Form.BARE)
    return stated


def _missing_codes(options: ReadOptions) -> Iterator[float]:
    for old, new in options.rename.items():
        if as_word(new) in MISSING_WORDS:
            with suppress(ValueError):
                yield to_number(old)


def _stated(value: object, options: ReadOptions) -> tuple[float, int]:
    word = as_word(as_text(value))
    renamed = as_word(options.renamed(word))
    if renamed in MISSING_WORDS or any(map(str.isalpha, word)):  # Else it is meant for a label.
        word = renamed
    if word in MISSING_WORDS:
        return math.nan, Form.NONE
    number, slash, top = word.replace("%", "/100").partition("/")
    try:
        share = to_number(number) / to_number(top) if slash else to_number(number)
    except (ValueError, ZeroDivisionError):
        return math.nan, Form.UNREADABLE
    return round(share, 9), Form.SHARE if slash else Form.BARE


def impossible(stated: Stated, scale: Scale) -> NDArray[np.intp]:
    """The rows whose value is no confidence on this scale, or on any if none is given."""
    number, form = stated["number"], stated["form"]
    low, high = _RANGES.get(scale, (0, scale))
    is_outside = (number < low) | (number > high)
    if (is_share := form == Form.SHARE).any():
        is_outside[is_share] = (number[is_share] < 0) | (number[is_share] > 1)
    return np.flatnonzero(is_outside | (form == Form.UNREADABLE))


def to_shares(stated: Stated, scale: float | str) -> Shares:
    shares: Shares = stated["number"].copy()
    shares[stated["form"] == Form.NONE] = np.nan
    bare = stated["form"] == Form.BARE
    if scale == "log":
        shares[bare] = np.exp(np.minimum(shares[bare], 0))
    elif scale == "logit":
        shares[bare] = (1 + np.tanh(shares[bare] / 2)) / 2
    elif scale == "mixed":
        shares[bare & (shares > 1)] /= 100
    else:
        np.divide(shares, float(scale), out=shares, where=bare)
    with np.errstate(over="ignore"):
        return shares.round(9, out=shares)


def has_numbers(stated: Stated) -> bool:
    return bool(((stated["form"] == Form.BARE) | (stated["form"] == Form.SHARE)).any())


def holds_shares(stated: Stated) -> bool:
    """Whether there are numbers other than the 0 and 1 of a flag."""
    numbers = stated["number"]
    return bool(((numbers != 0) & (numbers != 1) & ~np.isnan(numbers)).any())


def is_hundred(stated: Stated) -> NDArray[np.bool_]:
    hundred: NDArray[np.bool_] = stated["number"] == np.where(stated["form"] == Form.SHARE, 1, 100)
    return hundred


def checked_against_replies(shares: Shares, stated: Stated, replies: Stated) -> Shares:
    """One run's confidences, less the 100 that a judge writes when it finds none, and the 0 that
    it makes of a fraction."""
    said = shares_in_run(replies).round(9)
    silent = replies["form"] == Form.SILENT
    never_mentioned = (silent | (replies["form"] == Form.NONE)).all()
    came_from_elsewhere = never_mentioned and (shares < 1).any()
    invented = is_hundred(stated) & (~np.isnan(said) | (silent & (not came_from_elsewhere)))
    truncated = (shares == 0) & (replies["form"] == Form.BARE) & (replies["number"] < 1)
    return np.where(invented | truncated, said, shares)


def contradicts_replies(stated: Stated, replies: Stated) -> bool:
    """Whether a judge's confidence differs from most of those that the replies state."""
    said, recorded = shares_in_run(replies), to_shares(stated, "mixed")
    known = ~np.isnan(said) & (recorded > 0) & ~is_hundred(stated)
    # A judge may round, or copy "8/10" as 8.
    gaps = np.minimum(abs(recorded - said), abs(recorded * 10 - said))[known]
    return len(gaps) >= _ROWS_TO_DOUBT_A_JUDGE and bool((gaps > _ROUNDING).mean() > 0.5)
