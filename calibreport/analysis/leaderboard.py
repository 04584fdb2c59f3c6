"""Put one benchmark's runs in order, with their ranks and labels."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from calibreport.analysis.metrics import Metric
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Names, Run
from calibreport.stats.ranks import ranks


def leaderboard(runs: Sequence[Run], metric: Metric, names: Names) -> tuple[Run, ...]:
    """Best estimate first, then the runs that are too small to rank."""
    ranked = [run for run in runs if _rankable(run, metric)]
    # As losses, so that lower is always better.
    known = [run.known(metric) for run in ranked]
    estimates = -metric.direction * np.array([value for value, _ in known])
    ends = np.sort(-metric.direction * np.array([ends for _, ends in known]).reshape(-1, 2))
    places = ranks(estimates, ends[:, 0], ends[:, 1]).tolist()
    rank = {run.name: place for run, place in zip(ranked, places, strict=True)}

    def position(run: Run) -> tuple[bool, float, str, object]:
        value = run.value(metric)
        loss = np.inf if value is None else -metric.direction * value
        return run.name not in rank, loss, run.model, natural_key(run.variant or "")

    several = len({run.variant for run in runs}) > 1
    return tuple(
        replace(
            run,
            rank=rank.get(run.name),
            label=names.run(run.model, run.variant if several else None),
        )
        for run in sorted(runs, key=position)
    )


def _rankable(run: Run, metric: Metric) -> bool:
    has_enough = run.has_enough_graded if metric.rows == "graded" else run.has_enough_scored
    return has_enough and run.value(metric) is not None
