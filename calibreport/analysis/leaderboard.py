"""Put one benchmark's runs in order, with their ranks and labels."""

import math
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from calibreport.analysis.measuring import Measured, contested
from calibreport.analysis.metrics import METRICS
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Names, Run
from calibreport.analysis.standings import Standings


def leaderboard(
    measured: Sequence[Measured], options: ReportOptions, names: Names
) -> tuple[tuple[Run, ...], Mapping[str, Standings]]:
    """The runs, best estimate first and those too small to rank last, and their standings."""
    metric = METRICS[options.rank_by]

    def order(each: Measured) -> tuple[bool, float, str, object]:
        run, value = each.run, each.run.value(metric)
        loss = math.inf if value is None else metric.as_loss * value
        return metric.key not in each.entries, loss, run.model, natural_key(run.variant or "")

    ordered = sorted(measured, key=order)
    standings = {
        key: Standings({run.name: [entries[key]] for run, entries in ordered if key in entries})
        for key in contested(options)
    }
    several = len({run.variant for run, _ in ordered}) > 1
    runs = tuple(
        replace(
            run,
            label=names.run(run.model, run.variant if several else None),
            **standings[metric.key].place(run)._asdict(),
        )
        for run, _ in ordered
    )
    return runs, standings
