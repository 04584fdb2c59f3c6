"""Confidences as they were written, before their scale is known."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

STATED = np.dtype([("number", np.float64), ("form", np.uint8)])
Stated = NDArray[np.void]


class Form:
    NONE: Final = 0
    BARE: Final = 1
    """A number with no unit."""
    SHARE: Final = 2
    """Such as 85% or 8/10, and so already from 0 to 1."""
    UNREADABLE: Final = 3
    ONE_POINT_ZERO: Final = 4
    """In a reply, "1.0" is certainty where "1" may not be."""
    SILENT: Final = 5
    """A reply that never mentions confidence."""


def to_number(text: str) -> float:
    """A number with a decimal point or a decimal comma. Raises ValueError for anything else."""
    return float(text.replace(",", ".").replace("_", "?"))


def shares_in_run(stated: Stated, scale: float | str | None = None) -> NDArray[np.float64]:
    """What one run's replies state, from 0 to 1 or NaN. The run gives a bare number its scale."""
    number, form = stated["number"], stated["form"]
    bare, point_one = form == Form.BARE, form == Form.ONE_POINT_ZERO
    if isinstance(scale, float):
        shares = np.where(bare | point_one, number / scale, np.nan)
    else:
        fractions = (bare & (number < 1)) | point_one
        percentages = bare & (number > 10) & (number <= 100)
        any_fraction, any_percentage = (fractions & (number > 0)).any(), percentages.any()
        if scale == "mixed" or (any_fraction and not any_percentage):
            fractions |= bare & (number == 1)
        if scale == "mixed" or (any_percentage and not any_fraction):
            percentages = bare
        shares = np.where(fractions, number, np.where(percentages, number / 100, np.nan))
    shares = np.where(form == Form.SHARE, number, shares)
    return np.where(shares <= 1, shares, np.nan)
