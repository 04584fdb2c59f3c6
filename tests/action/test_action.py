from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.simulated import stated


@pytest.fixture
def commit_results(github, write_rows):
    def commit(gap, folder="data"):
        write_rows(f"origin/{folder}/m.jsonl", stated(gap).rows(np.random.default_rng(0), 600))
        return github.commit()

    return commit


def test_one_comment_is_written_and_then_kept_up_to_date(github, commit_results):
    # Our comment will be on the second page, after someone's copy of its marker.
    quoted = {"body": "<!-- calibreport:calibreport -->\nmine", "user": {"type": "User"}}
    github.comments.extend({"id": number, **quoted} for number in range(100))
    base = commit_results(0.25)

    first = github.pull_request(base, commit_results(0.02))
    assert first.status == 0, first.log
    assert "results got better" in github.comments[100]["body"]
    assert github.comments[100]["body"].endswith(first.summary)
    ((action, settings),) = first.used
    assert action == "actions/upload-artifact"
    assert Path(settings["path"], "index.html").is_file()
    assert github.git("status", "--porcelain", cwd=github.checkout) == ""

    github.pull_request(base, commit_results(0.25))
    assert len(github.comments) == 101
    assert "no clear change" in github.comments[100]["body"].splitlines()[1]
    assert github.comments[0]["body"].endswith("mine")


def test_a_regression_fails_after_the_comment_and_the_upload(github, commit_results):
    job = github.pull_request(commit_results(0), commit_results(0.25), fail_on_regression="true")
    assert job.status == 3
    assert "calibration error rose" in github.comments[0]["body"]
    assert job.used


def test_a_fork_gets_the_job_summary(github, commit_results):
    job = github.pull_request(commit_results(0), commit_results(0.25), "other/evals", token="read")
    assert (job.status, github.comments) == (0, [])
    assert "::notice::" in job.log
    assert "results got worse" in job.summary


def test_a_base_with_no_data_lists_the_runs_as_added(github, commit_results):
    job = github.pull_request(github.commit(), commit_results(0), fail_on_regression="true")
    assert job.status == 0, job.log
    assert "Added runs" in github.comments[0]["body"]


def test_the_base_is_the_commit_that_the_merge_was_made_on(github, commit_results):
    stale = commit_results(0)
    github.git("checkout", "-q", "-b", "docs")
    (github.origin / "README").write_text("Words only")
    head = github.commit()
    github.git("checkout", "-q", "main")
    commit_results(0.25)
    github.git("merge", "-q", "--no-ff", "-m", "Merge", "docs")
    job = github.pull_request(stale, head, fail_on_regression="true")
    assert job.status == 0
    assert "no clear change" in job.summary


def test_unreadable_results_fail_and_say_so_without_quoting_them(github, commit_results):
    base = commit_results(0)
    (github.origin / "data/m.jsonl").write_text('{"correct": "secret", "confidence": 90}\n')
    job = github.pull_request(base, github.commit())
    assert (job.status, job.used) == (2, [])
    assert "could not be read" in github.comments[0]["body"]
    assert "secret" not in github.comments[0]["body"]


def test_a_push_publishes_and_inputs_never_run_as_shell(github, commit_results):
    folder = "my $(touch ran) data"
    commit_results(0.25, folder)
    job = github.job({}, data=folder, pages="true", report_options="--title '$(touch ran)'")
    assert job.status == 0, job.log
    assert [name for name, _ in job.used][-1] == "actions/upload-pages-artifact"
    assert "Findings" in job.summary
    assert not github.comments
    assert not (github.checkout / "ran").exists()


def test_no_expression_is_written_into_a_script():
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
    scripts = [step["run"] for step in action["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_a_pull_request_that_mends_the_base_is_not_blocked(github, commit_results, write_rows):
    write_rows("origin/data/m.jsonl", [{"correct": True, "confidence": 7}])
    job = github.pull_request(github.commit(), commit_results(0), fail_on_regression="true")
    assert job.status == 0
    assert "base branch's results could not be read" in job.summary
