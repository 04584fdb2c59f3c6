"""Each event compares the right two commits, or fails and says why."""

import pytest

from tests.action.results import BAD, GATE, GOOD, assert_caught, assert_not_judged

NO_COMMIT = "0" * 40
LOST_COMMIT = "1" * 40


@pytest.fixture
def fall(github):
    """A good commit on main, and a bad one on the branch `change`, which is checked out."""
    base = github.commit({"data/m.jsonl": GOOD})
    github.git("checkout", "-q", "-b", "change")
    github.commit({"data/m.jsonl": BAD})
    return base, github.commit({"README.md": "A second commit"})


def push(before, after, branch="change"):
    names = {"ref": f"refs/heads/{branch}", "repository": {"default_branch": "main"}}
    return {"before": before, "after": after, **names}


@pytest.mark.parametrize("checked_out", ["change", "main"])
@pytest.mark.parametrize(
    "on", ["pull_request", "pull_request_target", "merge_group", "push", "new branch"]
)
def test_a_regression_is_caught_whatever_is_checked_out(github, fall, on, checked_out):
    base, head = fall
    github.git("checkout", "-q", checked_out)
    if on == "merge_group":
        job = github.job(on, {on: {"base_sha": base, "head_sha": head}}, **GATE)
    elif on.startswith("pull_request"):
        job = github.pull_request(base, head, on=on, **GATE)
    else:
        job = github.job("push", push(base if on == "push" else NO_COMMIT, head), **GATE)
    assert_caught(job)


def test_pull_request_target_holds_the_real_head_to_a_limit(github, fall):
    github.git("checkout", "-q", "main")
    job = github.pull_request(*fall, on="pull_request_target", min_accuracy="50%")
    assert (job.status, "below the limit" in job.summary) == (3, True)


@pytest.mark.parametrize("gate", [GATE, {"min_accuracy": "50%"}])
def test_a_head_that_cannot_be_fetched_fails_any_gate(github, gate):
    base = github.commit({"data/m.jsonl": GOOD})
    job = github.pull_request(base, LOST_COMMIT, on="pull_request_target", **gate)
    assert_not_judged(job, "The checkout is not this change")
    assert job.used == []


def test_a_checkout_of_another_repository_is_reported_but_not_compared(github):
    github.commit({"data/m.jsonl": GOOD})
    job = github.pull_request(LOST_COMMIT, LOST_COMMIT, min_accuracy="50%")
    assert (job.status, bool(job.used), "nothing was compared" in job.summary) == (0, True, True)
    assert_not_judged(github.pull_request(LOST_COMMIT, LOST_COMMIT, **GATE), "be fetched")


@pytest.mark.parametrize("checkout", ["merge", "base", "head with history"])
def test_what_the_base_branch_did_meanwhile_is_not_blamed_on_a_pull_request(github, checkout):
    stale = github.commit({"data/m.jsonl": GOOD})
    github.git("checkout", "-q", "-b", "docs")
    head = github.commit({"README.md": "Words only"})
    github.git("checkout", "-q", "main")
    tip = github.commit({"data/m.jsonl": BAD, "data/new.jsonl": GOOD})
    github.git("checkout", "-q", "-b", "merge")
    github.git("merge", "-q", "--no-ff", "-m", "Merge", "docs")
    github.git("update-ref", "refs/pull/7/merge", "HEAD")
    if checkout == "merge":
        job = github.pull_request(stale, head, then=lambda path: github.commit({}, path), **GATE)
    elif checkout == "base":
        github.git("checkout", "-q", "main")
        job = github.pull_request(tip, head, on="pull_request_target", **GATE)
    else:
        job = github.pull_request(tip, head, clone=["--branch=docs"], **GATE)
    assert job.status == 0, job.summary
    assert "no clear change" in job.summary


def test_a_stale_trial_merge_is_not_taken_for_the_head(github, fall):
    github.git("checkout", "-q", "main")
    github.git("update-ref", "refs/pull/7/merge", "main")
    assert_caught(github.pull_request(*fall, on="pull_request_target", **GATE))


def test_results_that_the_job_writes_over_committed_ones_are_judged(github):
    def evaluate(checkout):
        github.commit({"data/m.jsonl": BAD}, checkout)

    base = github.commit({"data/m.jsonl": GOOD})
    assert_caught(github.pull_request(base, github.commit(), then=evaluate, **GATE))


@pytest.mark.parametrize("on", ["schedule", "workflow_dispatch"])
def test_an_event_with_no_base_needs_one_named(github, on):
    github.commit({"data/m.jsonl": BAD, "earlier/m.jsonl": GOOD})
    assert_not_judged(github.job(on, {}, **GATE), "no earlier commit")
    assert_caught(github.job(on, {}, base="earlier", **GATE))
    assert_not_judged(github.job(on, {}, base="misspelt", **GATE), "could not be read")
    assert github.job(on, {}).status == 0


def test_a_base_that_truly_has_no_results_passes(github):
    base = github.commit({"data/README.md": "To come", "package.json": "{}"})
    (github.origin / "package.json").unlink()
    head = github.commit({"data/m.jsonl": GOOD})
    first_push = github.job("push", push(NO_COMMIT, head, "main"), **GATE)
    for job in github.pull_request(base, head, **GATE), first_push:
        assert (job.status, "Added runs" in job.summary) == (0, True), job.summary


@pytest.mark.parametrize(
    ("old", "reason"),
    [('{"correct": "secret", "confidence": 90}\n', "could not be read"), (None, "be fetched")],
)
def test_a_base_that_cannot_be_had_fails_only_the_gate_that_needs_it(github, old, reason):
    base = github.commit({"data/m.jsonl": old}) if old else LOST_COMMIT
    head = github.commit({"data/m.jsonl": BAD})
    job = github.pull_request(base, head, **GATE)
    assert_not_judged(job, reason)
    assert ("secret" in job.summary, "30.0%" in job.summary, bool(job.used)) == (False, True, True)
    job = github.pull_request(base, head, min_accuracy="10%")
    assert (job.status, reason in job.summary) == (0, True)
    assert github.pull_request(base, head, min_accuracy="50%").status == 3


@pytest.mark.parametrize("old", ["\0GITCRYPT\0\1\2", "<html>Not found</html>"])
def test_a_base_whose_file_holds_something_else_does_not_pass_as_empty(github, old):
    base = github.commit({"data/m.jsonl": old})
    assert github.pull_request(base, github.commit({"data/m.jsonl": BAD}), **GATE).status == 3


def test_unreadable_results_fail_and_say_so_without_quoting_them(github):
    base = github.commit({"data/m.jsonl": GOOD})
    head = github.commit({"data/m.jsonl": '{"correct": "secret", "confidence": 90}\n'})
    job = github.pull_request(base, head)
    assert (job.status, job.used) == (2, [])
    assert "could not be read" in job.summary
    assert "secret" not in job.summary


def test_a_mistaken_input_is_not_blamed_on_the_results(github):
    commits = github.commit({"data/m.jsonl": GOOD}), github.commit({"data/m.jsonl": BAD})
    job = github.pull_request(*commits, tolerance="a little", **GATE)
    assert (job.status, "`tolerance` must be a share" in job.summary) == (2, True)
    assert "results got worse" in github.pull_request(*commits, tolerance="2%").summary
