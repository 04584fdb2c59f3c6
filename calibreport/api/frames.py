"""Records as a DataFrame. pandas is slow to import, so it waits until one is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_TEXT_COLUMNS = ("variant", "baseline_variant", "versus_random")


def frame_of(records: Sequence[Mapping[str, object]]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(records)
    # A column with no value at all would otherwise hold None, whatever it is for.
    empty = [name for name in frame if name not in _TEXT_COLUMNS and frame[name].isna().all()]
    frame = frame.astype(dict.fromkeys(empty, "float64"))
    return frame.astype({"rank": "Int64"}) if "rank" in frame else frame
