"""Try each run's thresholds and map on the same model's other benchmarks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from calibreport.analysis.decisions.fitting import independent
from calibreport.analysis.decisions.results import Breach
from calibreport.analysis.results import Run, rounded
from calibreport.answers import RunAnswers, RunName
from calibreport.grouping import grouped
from calibreport.stats.decisions.drift import (
    BANDS,
    FALSE_ALARMS,
    Bands,
    band_to_blame,
    evidence_above,
)
from calibreport.stats.proportions import normal_cut
from calibreport.stats.sample import Flags, Integers

_AT_ONCE = 64
"""The runs whose fits are tried together. Every pair at once would take too much memory."""


def find_breaches(every: Iterable[Run], rows: Mapping[RunName, RunAnswers]) -> tuple[Breach, ...]:
    """The failures that are clear after allowing for every test, the worst first."""
    by_model = grouped(((run.model, run.variant), run) for run in every if run.has_enough_scored)
    series = [runs for runs in by_model.values() if len(runs) > 1]
    tests = sum(
        (len(runs) - 1) * (2 * BANDS + len(run.guarantees)) for runs in series for run in runs
    )
    if not tests:
        return ()
    cut = normal_cut(FALSE_ALARMS / tests)
    found = [breach for runs in series for breach in _breaches(runs, rows, cut)]
    return tuple(sorted(found, key=lambda b: (b.kind == "map", -abs(b.found - b.promised))))


def _breaches(
    runs: Sequence[Run], rows: Mapping[RunName, RunAnswers], cut: float
) -> Iterator[Breach]:
    thresholds = np.array(
        [[np.inf if g.threshold is None else g.threshold for g in run.guarantees] for run in runs]
    )
    any_held = np.isfinite(thresholds).any()
    tallies, reaching = [], []
    for run in runs:
        tally = independent(rows[run.name])
        tallies.append(tally.coarsened())
        if any_held:
            reaching.append(np.array(tally.reaching(thresholds)))
    bands = Bands.of(tallies)
    for start in range(0, len(runs), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        if any_held:
            answers, wrong = np.stack([each[:, some] for each in reaching], axis=-1)
            yield from _of_thresholds(runs[some], runs, answers, wrong, cut)
        yield from _of_maps(runs[some], runs, bands, cut)


def _of_thresholds(
    sources: Sequence[Run], runs: Sequence[Run], answers: Integers, wrong: Integers, cut: float
) -> Iterator[Breach]:
    """The counts are [the source whose threshold it is, risk, the run that it is tried on]."""
    risks = np.array([guarantee.risk for guarantee in runs[0].guarantees])[:, None]
    fails = (evidence_above(wrong, answers, risks) > cut) & _others(sources, runs)[:, None]
    error = wrong / np.maximum(answers, 1)
    excess = np.where(fails, error - risks, 0)
    for source in np.flatnonzero(fails.any(axis=(1, 2))).tolist():
        risk, target = divmod(int(excess[source].argmax()), len(runs))
        guarantee = sources[source].guarantees[risk]
        yield Breach(
            *sources[source].name,
            kind="threshold",
            fails_on=runs[target].benchmark,
            failures=int(fails[source, risk].sum()),
            tried=len(runs) - 1,
            threshold=guarantee.threshold,
            promised=guarantee.risk,
            found=rounded(error[source, risk, target]),
        )


def _of_maps(
    sources: Sequence[Run], runs: Sequence[Run], bands: Bands, cut: float
) -> Iterator[Breach]:
    maps = [run.map for run in sources if run.map]
    expected = np.array([bands.expected(each.stated, each.corrected) for each in maps])
    fitted_on = np.array([float(run.scored_questions) for run in sources])[:, None, None]
    evidence = bands.evidence(expected, fitted_on)
    fails = (evidence.max(axis=2) > cut) & _others(sources, runs)
    blamed, accuracy = band_to_blame(evidence, cut), bands.accuracy
    gaps = np.take_along_axis(np.abs(expected - accuracy), blamed[:, :, None], axis=2)[:, :, 0]
    worst = np.where(fails, np.round(gaps, 9), 0).argmax(axis=1)
    for source in np.flatnonzero(fails.any(axis=1)).tolist():
        target = int(worst[source])
        band = int(blamed[source, target])
        stated = bands.stated(target, band)
        yield Breach(
            *sources[source].name,
            kind="map",
            fails_on=runs[target].benchmark,
            failures=int(fails[source].sum()),
            tried=len(runs) - 1,
            threshold=None,
            promised=rounded(expected[source, target, band]),
            found=rounded(accuracy[target, band]),
            stated=None if stated is None else rounded(stated),
        )


def _others(sources: Sequence[Run], runs: Sequence[Run]) -> Flags:
    own, every = (np.array([run.benchmark for run in each]) for each in (sources, runs))
    others: Flags = own[:, None] != every
    return others
