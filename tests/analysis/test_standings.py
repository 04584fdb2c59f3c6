"""Ranks, from paired tests."""

from dataclasses import replace

import numpy as np
import pytest

from calibreport.analysis.metrics import COMPARABLE
from calibreport.answers import RunName
from tests.simulated import (
    MODELS,
    Model,
    answers_of,
    entries,
    measurement,
    report_of,
    separations,
    stated,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def places(entrants):
    return [(each.model, each.position, each.rank, each.worst_rank) for each in entrants]


def shifted(rng, rows, benchmark="b"):
    """The same answers, each time with a little more confidence."""
    says, right = stated(0.25).draw(rng, rows)
    return [
        answers_of(says - lower, right, name=RunName(model, benchmark))
        for model, lower in [("a", 0.03), ("b", 0.015), ("c", 0)]
    ]


def test_shared_questions_tell_apart_runs_whose_intervals_overlap(rng):
    runs = shifted(rng, 1000)
    first, second, _ = paired = report_of(runs).runs
    assert first.calibration_error_interval[1] > second.calibration_error_interval[0]
    assert places(paired) == [("a", 1, 1, 1), ("b", 2, 2, 2), ("c", 3, 3, 3)]
    apart = [replace(run, question=run.question + 1000 * n) for n, run in enumerate(runs)]
    by_position = [replace(run, has_ids=False) for run in runs]
    for unpaired in apart, by_position:
        assert places(report_of(unpaired).runs) == [("a", 1, 1, 3), ("b", 2, 1, 3), ("c", 3, 1, 3)]


def test_the_overview_ranks_means_in_the_same_way(rng):
    runs = [run for benchmark in "wxyz" for run in shifted(rng, 300, benchmark)]
    report = report_of([*runs, stated(0).run(rng, 300, "once", "w")])
    assert places(report.overview) == [
        ("a", 1, 1, 1),
        ("b", 2, 2, 2),
        ("c", 3, 3, 3),
        ("once", None, None, None),
    ]
    assert report.benchmarks[1].runs[0].worst_rank > 1


def test_identical_runs_share_a_position(rng):
    run = stated(0.2).run(rng, 200)
    runs = [replace(run, name=RunName(model, "b")) for model in "ab"]
    worse = answers_of(np.ones(200), np.zeros(200), name=RunName("c", "b"))
    assert places(report_of([*runs, worse]).runs) == [
        ("a", 1, 1, 2),
        ("b", 1, 1, 2),
        ("c", 3, 3, 3),
    ]


@pytest.mark.parametrize("metric", COMPARABLE, ids=lambda metric: metric.key)
def test_any_metric_with_draws_ranks_from_one_table_of_verdicts(metric, rng):
    runs = [model.run(rng, 400, name) for name, model in MODELS.items()]
    (board,) = report_of([*runs, stated(0).run(rng, 9, "thin")], rank_by=metric.key).benchmarks
    *ranked, thin = board.runs
    standings, values = board.standings[metric.key], [run.value(metric) for run in ranked]
    assert values == sorted(values, reverse=metric.direction > 0)
    assert standings.beats(ranked[0], ranked[-1])
    assert (thin.rank, standings.tied_with(thin, ranked)) == (None, [])
    for run in ranked:
        assert run.rank == 1 + sum(standings.beats(other, run) for other in board.runs)
        assert run.rank <= run.position <= run.worst_rank
        assert len(standings.tied_with(run, board.runs)) == run.worst_rank - run.rank


@pytest.mark.parametrize("name", ["continuous, calibrated", "mostly sure, nearly always right"])
def test_equal_models_are_seldom_told_apart_whatever_their_sizes(name, rng):
    small, large = (
        entries([measurement(*MODELS[name].draw(rng, rows)) for _ in range(times)])
        for rows, times in [(100, 300), (2000, 60)]
    )
    for key in small:
        assert separations(small[key][:100], small[key][100:], rivals=1) <= 0.05, key
        assert separations(large[key], small[key], rivals=1) <= 0.05, key
        assert separations(large[key], small[key], rivals=9) <= 0.05, key


def test_a_large_run_is_not_blamed_for_what_only_its_finer_bins_show(rng):
    # Its rare low confidences are far out, and five bins mix them with the rest.
    model = Model(np.array([0.1, 0.8, 0.9]), np.array([0.05, 0.5, 0.45]), np.array([0.8, 0.8, 0.9]))
    small, large = (
        entries([measurement(*model.draw(rng, rows)) for _ in range(60)])["calibration_error"]
        for rows in (490, 10_000)
    )
    assert separations(large, small, rivals=1) <= 0.05
