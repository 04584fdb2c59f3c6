"""What a confidence field's values mean: their scale, and whether a judge made them up."""

import math

import numpy as np
from numpy.typing import NDArray

from calibreport.read.faults import RowFault
from calibreport.read.formats.chunk import Column
from calibreport.read.values.columns import as_numbers, per_distinct
from calibreport.read.values.numbers import STATED, Form, Stated, to_number
from calibreport.read.values.replies import shares_in_run
from calibreport.text import MISSING_WORDS, as_text, as_word

Shares = NDArray[np.float64]
Scale = float | str | None

_ROWS_TO_DOUBT_A_RUN = 20


def read_stated(values: Column) -> Stated:
    if (numbers := as_numbers(values)) is None:
        values = [as_text(value) if type(value) is bool else value for value in values]
        return per_distinct(values, _stated, STATED)
    stated = np.empty(len(numbers), STATED)
    with np.errstate(over="ignore"):
        stated["number"] = numbers.round(9)
    stated["form"] = np.where(np.isnan(numbers), Form.NONE, Form.BARE)
    return stated


def _stated(value: object) -> tuple[float, int]:
    word = as_word(as_text(value))
    if word in MISSING_WORDS:
        return math.nan, Form.NONE
    number, slash, top = word.replace("%", "/100").partition("/")
    try:
        share = to_number(number) / to_number(top) if slash else to_number(number)
    except (ValueError, ZeroDivisionError):
        return math.nan, Form.UNREADABLE
    return round(share, 9), Form.SHARE if slash else Form.BARE


def impossible(stated: Stated, field: str, scale: Scale) -> RowFault:
    """The values that no scale could make a confidence."""
    number, form = stated["number"], stated["form"]
    top = scale if isinstance(scale, float) else 100
    wrong = (number < 0) | (number > top) | (form == Form.UNREADABLE)
    return RowFault(
        np.flatnonzero(wrong | ((form == Form.SHARE) & (number > 1))),
        field,
        f"which is not a confidence from 0 to {top:g}",
        "Correct it, name another field with --field confidence=NAME, or leave such rows out "
        "with --skip-invalid.",
    )


def decide_scale(stated: Stated, field: str, invalid: NDArray[np.intp]) -> float | RowFault:
    """What a field's bare numbers are out of, or why that cannot be told."""
    number, bare = stated["number"], stated["form"] == Form.BARE
    bare[invalid] = False
    if not (bare & (number > 1)).any():
        return 1.0
    if not (bare & (number > 10)).any():
        return RowFault(
            np.flatnonzero(bare & (number > 1))[:1],
            field,
            "and none is above 10, so it may be out of 10 or out of 100",
            "Say which with --scale 10 or --scale 100.",
        )
    if (fractions := bare & (number > 0) & (number < 1)).any():
        return RowFault(
            np.flatnonzero(fractions),
            field,
            "among percentages, so it may be a fraction or under 1%",
            "Use --scale mixed to read values up to 1 as fractions, or --scale 100 if all are "
            "percentages.",
        )
    return 100.0


def seems_on_another_scale(stated: Stated) -> bool:
    """In a file of percentages, one run may still have answered out of 10."""
    count = np.count_nonzero(stated["form"] == Form.BARE)
    return bool(count >= _ROWS_TO_DOUBT_A_RUN and not (stated["number"] > 10).any())


def other_scale_fault(rows: list[int], field: str) -> RowFault:
    return RowFault(
        np.sort(rows),
        field,
        "and its run never passes 10, though the file holds percentages",
        "Use --scale 100 if they are all percentages. Otherwise move that run to its own file, "
        "and give that a scale in calibreport.toml.",
    )


def to_shares(stated: Stated, scale: float | str) -> Shares:
    shares: Shares = stated["number"].copy()
    shares[stated["form"] == Form.NONE] = np.nan
    bare = stated["form"] == Form.BARE
    if isinstance(scale, str):
        bare, scale = bare & (shares > 1), 100
    np.divide(shares, scale, out=shares, where=bare)
    return shares.round(9, out=shares)


def has_numbers(stated: Stated) -> bool:
    return bool(((stated["form"] == Form.BARE) | (stated["form"] == Form.SHARE)).any())


def is_hundred(stated: Stated) -> NDArray[np.bool_]:
    hundred: NDArray[np.bool_] = stated["number"] == np.where(stated["form"] == Form.SHARE, 1, 100)
    return hundred


def checked_against_replies(shares: Shares, stated: Stated, replies: Stated) -> Shares:
    """One run's confidences, without the 100 that a judge writes when it finds none."""
    said = shares_in_run(replies).round(9)
    silent = replies["form"] == Form.SILENT
    never_mentioned = (silent | (replies["form"] == Form.NONE)).all()
    came_from_elsewhere = never_mentioned and (shares < 1).any()
    replaced = ~np.isnan(said) | (silent & (not came_from_elsewhere))
    return np.where(is_hundred(stated) & replaced, said, shares)
