"""What a bare number in a reply is out of, going by the rest of its run."""

import numpy as np
from numpy.typing import NDArray

from calibreport.read.values.numbers import Form, Stated


def shares_in_run(stated: Stated, scale: float | str | None = None) -> NDArray[np.float64]:
    """Put one run's statements on a scale of 0 to 1, with NaN for those that cannot be."""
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
