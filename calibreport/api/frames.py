"""Results as DataFrames. pandas is slow to import, so it waits until one is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict
from numpy.typing import NDArray

from calibreport.answers import RIGHT, UNGRADED, Answers, RunName
from calibreport.ids import ROW_KEYS, publishable_id

if TYPE_CHECKING:
    import pandas as pd

_PLACE_COLUMNS = ("position", "rank", "worst_rank")
_TEXT_COLUMNS = ("variant", "baseline_variant", "versus_random")


def frame_of(records: Sequence[Mapping[str, object]]) -> "pd.DataFrame":
    import pandas as pd

    from calibreport.analysis.metrics import METRICS  # `check` needs no metric.

    frame = pd.DataFrame(records)
    # A column with no value at all would otherwise hold None, whatever it is for.
    empty = [name for name in frame if name not in _TEXT_COLUMNS and frame[name].isna().all()]
    frame = frame.astype(dict.fromkeys(empty, "float64"))
    counts = (key for key, metric in METRICS.items() if metric.unit == "count")
    return frame.astype({name: "Int64" for name in (*_PLACE_COLUMNS, *counts) if name in frame})


def answers_frame(answers: Answers) -> "pd.DataFrame":
    import pandas as pd

    runs = answers.runs
    sizes = [len(run.grade) for run in runs]

    def joined(name: str, gap: object = None) -> NDArray[Any]:
        own = (getattr(run, name) for run in runs)
        return np.concatenate(
            [np.full(n, gap) if a is None else a for a, n in zip(own, sizes, strict=True)]
        )

    names = pd.DataFrame([run.name for run in runs])
    place, keys = pd.factorize(joined("question"))
    ids = [
        text or publishable_id(None, key) if key >= ROW_KEYS else None
        for text, key in zip(answers.ids.of(keys), keys.tolist(), strict=True)
    ]
    grade, attempt = joined("grade"), joined("attempt", -1).astype(np.int64)
    columns: dict[str, Any] = {
        **{role: names[role].array.repeat(sizes) for role in RunName._fields},
        "id": pd.Series(ids).array.take(place),
        "attempt": pd.arrays.IntegerArray(attempt, attempt < 0),
        "correct": pd.arrays.BooleanArray(grade == RIGHT, grade == UNGRADED),
        "declined": joined("declined", False),
        "confidence": joined("confidence"),
    }
    for field in runs[0].slices:
        own = [np.array(r.slices[field].values, object)[r.slices[field].codes] for r in runs]
        columns.setdefault(field, np.concatenate(own))
    return pd.DataFrame(columns)


def frame_of_structs(items: Sequence[Struct], kind: type[Struct]) -> "pd.DataFrame":
    """It has the columns of `kind` even if there are no items."""
    import pandas as pd

    columns = list(kind.__struct_fields__)
    return frame_of(list(map(asdict, items))) if items else pd.DataFrame(columns=columns)
