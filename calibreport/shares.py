"""A share as people write it in an option."""

from calibreport.errors import InputError
from calibreport.text import flag

# For options that are usually a few points, 0.5 may well mean half a point and not 50.
_USUALLY_SMALL = ("tolerance", "risk", "detect")
_LARGEST_SMALL_FRACTION = 0.25


def parse_share(option: str, given: object) -> float:
    """The value of an option as a fraction. A bare 1 is 100%, as it is in a file.

    >>> [parse_share("threshold", given) for given in (0.15, 15, "15%", 1)]
    [0.15, 0.15, 0.15, 1.0]
    """
    text = str(given).strip()
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise InputError(
            f"{flag(option)} {text}: give a share from 0 to 100%, such as 0.15 or 15%."
        )
    if text.endswith("%") or number > 1:
        return round(number / 100, 9)
    is_limit = option.startswith(("max_", "min_"))
    if (is_limit and text == "1") or (
        option in _USUALLY_SMALL and number >= _LARGEST_SMALL_FRACTION
    ):
        raise InputError(f"{flag(option)} {text} is ambiguous: write {text}% or {100 * number:g}%.")
    return number
