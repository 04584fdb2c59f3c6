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
