import numpy as np
import pytest

from calibreport.render.content import boards, verdicts
from calibreport.render.content.profiles import profiles
from tests.simulated import STATED, USUAL, Model, always_sure, report_of, stated


def report(models, rows=2000, benchmarks="b", **options):
    rng = np.random.default_rng(0)
    runs = [model.run(rng, rows, name, on) for name, model in models.items() for on in benchmarks]
    return report_of(runs, **options)


@pytest.mark.parametrize("benchmarks", ["b", "bc"])
def test_the_headline_names_the_best_and_the_worst(benchmarks):
    found = report(
        {"bad": stated(0.28), "fair": stated(0.15), "good": stated(0)}, benchmarks=benchmarks
    )
    sentence, asides, _ = verdicts.of_report(found)
    assert sentence.startswith("good has the most trustworthy confidence")
    assert "and bad the least" in sentence
    assert not asides


def test_equal_models_get_no_winner():
    _, asides, _ = verdicts.of_report(report(dict.fromkeys("abc", stated(0.1))))
    assert asides[0].startswith("That order may be chance")


def test_the_best_of_a_bad_lot_is_not_called_trustworthy():
    found = report({"a": always_sure(0.3), "b": always_sure(0.1)})
    assert verdicts.of_report(found).sentence.startswith("None of these confidences can be trusted")


def test_a_true_average_that_tells_nothing_is_not_called_trustworthy():
    blind = Model(np.array([0.69, 0.71]), np.array([0.5, 0.5]), np.array([0.7, 0.7]))
    sentence, asides, _ = verdicts.of_report(report({"blind": blind, "other": stated(0.2)}))
    assert "trustworthy" not in sentence
    assert asides == ["The confidence of blind hardly tells right answers from wrong ones."]


def test_the_headline_and_the_first_column_follow_the_ranking():
    found = report({"right": always_sure(0.95), "honest": stated(0)}, rank_by="accuracy")
    assert verdicts.of_report(found).sentence.startswith("By accuracy, right is first")
    table = boards.of_benchmark(found, found.benchmarks[0])
    assert table.columns[table.ordered_by].label == "Accuracy"


def test_colour_marks_only_what_is_wrong():
    found = report({"good": stated(0), "bad": always_sure(0.2)})
    good, bad = boards.of_benchmark(found, found.benchmarks[0]).lines
    assert {cell.tone for cell in good.cells} == {""}
    assert {cell.detail for cell in bad.cells if cell.tone} == {"model is worse", "tells little"}


def test_a_profile_says_which_way_a_model_errs_and_whom_it_ties_with():
    shy = Model(STATED - 0.25, USUAL, STATED)
    found = report({"a": stated(0), "b": stated(0), "shy": shy})
    own = profiles(found)
    assert own["shy"].asides == ["It is underconfident."]
    assert [found.runs[line].model for line in own["a"].cards[0].ties] == ["b"]
    assert own["shy"].cards[0].ties == []
