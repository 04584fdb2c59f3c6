"""No regression may hide from a gate, and a gate that cannot judge must fail."""

from dataclasses import replace

import numpy as np
import pytest

from calibreport.analysis.compare.failures import limit_failures
from calibreport.analysis.compare.losses import loss
from calibreport.analysis.compare.options import Gates
from calibreport.analysis.compare.revisions import revise
from calibreport.answers import UNGRADED, RunName
from tests.simulated import answers_of, gathered, report_of

IDS = np.arange(1000)
RIGHT = IDS % 5 > 0
SLIPS = IDS % 25 == 1
"""Forty questions that the base gets right."""


def run(correct=RIGHT, ids=IDS, confidence=0.8, model="m"):
    stated = np.broadcast_to(confidence, len(correct))
    return answers_of(stated, correct, ids, RunName(model, "b"))


def joined(*parts):
    return run(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def revised(head, base=None, **gates):
    sides = gathered([base or run()]), gathered([head])
    return revise(*sides, Gates(fail_on_regression=True, **gates))


def said(revision):
    return " ".join(failure.text for failure in revision.failures)


def new(count, accuracy):
    return np.arange(count) % 10 < 10 * accuracy, 5000 + np.arange(count)


HIDING_PLACES = {
    "harder questions replace some": (
        joined((RIGHT[:820], IDS[:820]), new(180, 0)),
        "fell from 80.0% to 65.6%. Other questions are the main cause: on the 820 questions",
    ),
    "harder questions are added": (joined((RIGHT, IDS), new(100, 0.2)), "Other questions are"),
    "easier questions make up for a fall": (
        joined((RIGHT & (IDS >= 200), IDS), new(800, 1)),
        "fell from 80.0% to 64.0% on the 1,000 questions that both sides have",
    ),
    "most questions are replaced by easier ones": (
        joined(((RIGHT & (IDS >= 100))[:300], IDS[:300]), new(700, 0.9)),
        "on the 300 questions that both sides have",
    ),
    "every id is new": (run(RIGHT & (IDS >= 200), IDS + 5000), "other questions may be the cause"),
    "new mistakes are dropped": (run(RIGHT[~SLIPS], IDS[~SLIPS]), "40 graded rows have gone"),
    "hard questions are dropped": (
        run(RIGHT[IDS % 20 > 0], IDS[IDS % 20 > 0]),
        "the base got 0% of them right, against 80% of all",
    ),
    "new mistakes go ungraded": (run(np.where(SLIPS, UNGRADED, RIGHT)), "not typical"),
    "many answers go ungraded": (
        run(np.where(IDS < 100, UNGRADED, RIGHT)),
        "graded rows fell from 100% to 90%",
    ),
    "mistakes lose their confidence": (
        run(confidence=np.where(IDS % 25 == 0, np.nan, 0.8)),
        "40 scored rows have gone",
    ),
    "only new questions are graded well": (
        joined((np.where(IDS < 150, UNGRADED, RIGHT), IDS), new(5000, 0.8)),
        "from 100% to 85% of all rows on the questions that both sides have",
    ),
    "right answers are repeated": (
        joined((RIGHT & (IDS >= 200), IDS), *[(RIGHT[RIGHT][160:], IDS[RIGHT][160:])] * 2),
        "accuracy fell from 80.0% to 64.0% on the 1,000 questions",
    ),
    "the run stops early": (run(RIGHT[:850], IDS[:850]), "questions fell from 1,000 to 850"),
    "rows cannot be read": (replace(run(), skipped=300), "300 could not be read"),
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_a_regression_cannot_hide(place):
    head, why = HIDING_PLACES[place]
    assert why in said(revised(head))


@pytest.mark.parametrize(
    "head",
    [
        run(),
        run(ids=IDS + 5000),
        run(RIGHT[:900], IDS[:900]),
        run(np.where(IDS < 30, UNGRADED, RIGHT)),
        joined((RIGHT[:500], IDS[:500]), new(500, 0.8)),
        joined((RIGHT, IDS), new(2000, 0.8)),
        joined((RIGHT, IDS), (RIGHT, IDS)),
    ],
)
def test_a_harmless_change_passes(head):
    assert said(revised(head)) == ""


def test_both_views_are_given():
    (pair,) = revised(HIDING_PLACES["harder questions replace some"][0]).comparisons
    assert (pair.changes["accuracy"].after, pair.whole["accuracy"].after) == (0.8, 0.656)


def test_easier_questions_are_no_improvement():
    head = joined((RIGHT, IDS), new(1000, 1))
    head = replace(head, confidence=np.where(head.question < 5000, 0.8, 1))
    assert (said(revised(head)), revised(head).verdict) == ("", "changed")


def test_dropping_wrong_attempts_is_noticed():
    attempts = [(RIGHT, IDS)] * 4
    base, head = joined(*attempts), joined(*attempts[:3], (RIGHT[RIGHT], IDS[RIGHT]))
    assert "not typical" in said(revised(head, base))


def test_a_tolerance_covers_losses_too():
    assert said(revised(run(RIGHT[~SLIPS], IDS[~SLIPS]), tolerance=0.05)) == ""


def test_a_run_too_small_to_test_may_not_look_much_worse():
    base = run(np.arange(6) < 5, IDS[:6])
    assert "too few questions to tell" in said(revised(run(IDS[:6] < 4, IDS[:6]), base))
    assert said(revised(base, base)) == ""


@pytest.mark.parametrize(("rivals", "gate"), [(0, "regression"), (20, "cannot_judge")])
def test_a_small_run_may_wobble_but_not_collapse(rivals, gate):
    def gates(right):
        sides = (
            gathered(
                run(np.roll(IDS[:10] < (own if n == 0 else 5), turn), IDS[:10], model=f"m{n}")
                for n in range(rivals + 1)
            )
            for own, turn in ((9, 0), (right, 7))
        )
        return {each.gate for each in revise(*sides, Gates(fail_on_regression=True)).failures}

    assert (gates(5), gates(3)) == (set(), {gate})


def test_a_small_run_that_fails_is_not_said_to_be_unchanged():
    revision = revised(run(IDS[:10] > 6, IDS[:10]), run(IDS[:10] < 9, IDS[:10]))
    assert revision.findings == ("The run got worse.",)


def test_a_small_fall_on_every_benchmark_adds_up():
    def suite(slips):
        own = run(RIGHT[:100] & (IDS[:100] >= slips), IDS[:100])
        return gathered(replace(own, name=RunName("m", f"b{n}")) for n in range(12))

    revision = revise(suite(0), suite(4), Gates(fail_on_regression=True))
    assert "m: accuracy fell from 80.0% to 77.0% on average over its 12 benchmarks" in said(
        revision
    )
    assert revision.verdict == "worse"
    assert not revise(suite(0), suite(4), Gates(None, None, True, tolerance=0.03)).failures


def test_a_base_with_no_grades_cannot_clear_a_run():
    revision = revised(run(), run(np.full(1000, UNGRADED)))
    assert said(revision) == "m on b: the base has no grade for it."
    assert revision.findings == ("The run could not be compared.",)


@pytest.mark.parametrize(
    ("head", "fault"),
    [
        ([run(RIGHT[::-1], IDS[::-1], model="cold"), run(IDS < 500, model="hot")], ""),
        ([run(RIGHT & ~SLIPS, model="cold"), run(IDS < 500, model="hot")], "the run has gone"),
        ([run(ids=IDS + 1, model="cold"), run(IDS < 500, model="hot")], "the run has gone"),
        ([run(confidence=0.9, model="cold"), run(IDS < 500, model="hot")], "the run has gone"),
        ([run(model="a copy"), run(RIGHT & ~SLIPS)], "accuracy fell"),
    ],
)
def test_a_run_is_only_renamed_if_its_answers_are_the_same_and_its_name_is_free(head, fault):
    revision = revise(gathered([run()]), gathered(head), Gates(fail_on_regression=True))
    assert fault in said(revision)
    assert ("1 run was renamed." in revision.findings) == (not revision.failures) == (not fault)


@pytest.mark.parametrize(("right", "fault"), [(RIGHT & (IDS > 0), ""), (IDS < 0, "accuracy fell")])
def test_a_run_that_gains_a_variant_from_a_new_model_is_still_judged(right, fault):
    own = run(right)
    head = [replace(own, name=own.name._replace(variant="5-shot")), run(model="new")]
    revision = revise(gathered([run()]), gathered(head), Gates(fail_on_regression=True))
    assert [each.model for each in revision.added] == ["new"]
    assert fault in said(revision)
    assert bool(revision.failures) == bool(fault)


def test_one_run_cannot_stand_for_two_that_have_gone():
    base = gathered([run(model="a"), run(model="b")])
    revision = revise(base, gathered([run(model="c")]), Gates(fail_on_regression=True))
    assert said(revision) == "b on b: the run has gone."


def test_runs_left_alone_do_not_blunt_the_gate():
    others = [run(model=f"other {number}") for number in range(60)]
    slightly_worse = run(RIGHT & (IDS >= 12))
    sides = (gathered([each, *others]) for each in (run(), slightly_worse))
    assert "accuracy fell" in said(revise(*sides, Gates(fail_on_regression=True)))


def test_a_base_that_was_mostly_unreadable_cannot_clear_a_run():
    assert "the base's rows could not be read" in said(revised(run(), replace(run(), skipped=5000)))


def limits(runs, least, **options):
    failures = limit_failures(report_of(runs, **options), Gates(min_accuracy=least))
    return " ".join(failure.text for failure in failures)


def test_a_limit_is_judged_on_the_whole_run_whatever_is_shown():
    runs = [run(IDS < 500, model="a"), run(IDS[:100] >= 0, IDS[:100], model="b")]
    why = "accuracy is 50.0%, below the limit of 90.0% (judged on all of its 1,000 questions)."
    assert limits(runs, 0.9, common=True) == f"a on b: {why}"


def test_unreadable_rows_count_against_a_limit():
    assert "only 1,000 of 2,001 rows" in limits([replace(run(), skipped=1001)], 0.5)
    assert limits([replace(run(), skipped=10)], 0.5) == ""


def test_a_tiny_run_passes_a_limit_only_with_its_whole_interval():
    tiny = run(np.ones(5), IDS[:5])
    assert "too few questions to show that accuracy is not below" in limits([tiny], 0.9)
    assert limits([tiny], 0.5) == ""


def test_what_fails_the_gate_is_marked_as_a_clear_change():
    revision = revised(run(RIGHT & (IDS >= 9)))
    assert (revision.verdict, bool(revision.failures)) == ("worse", True)
    assert (
        not revise(gathered([run()]), gathered([run(RIGHT & (IDS >= 9))]), Gates())
        .comparisons[0]
        .has_changed
    )


def test_a_borderline_loss_allows_for_how_many_runs_are_checked():
    base = run(RIGHT[:100], IDS[:100])
    head = run(np.where(IDS < 8, UNGRADED, RIGHT)[:100], IDS[:100])
    assert [bool(loss(base, head, runs, 0)) for runs in (1, 200)] == [True, False]
