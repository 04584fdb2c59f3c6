"""The action's steps, each run as a runner would."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.action.results import BAD, GATE, GOOD, assert_caught

STEPS = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())["runs"]["steps"]


def test_one_comment_is_kept_up_to_date_and_a_gate_fails_after_it(whole):
    # Our comment will be on the second page, after someone's copy of its marker.
    quoted = {"body": "<!-- calibreport:calibreport -->\nmine", "user": {"type": "User"}}
    whole.comments.extend({"id": number, **quoted} for number in range(100))
    base = whole.commit({"data/m.jsonl": GOOD})

    first = whole.pull_request(base, whole.commit({"data/m.jsonl": BAD}), **GATE)
    assert_caught(first)
    assert whole.comments[100]["body"].endswith(first.summary)
    ((action, settings),) = first.used
    assert action == "actions/upload-artifact"
    assert Path(settings["path"], "index.html").is_file()
    assert whole.git("status", "--porcelain", cwd=whole.checkout) == ""

    second = whole.pull_request(base, whole.commit({"data/m.jsonl": GOOD}), **GATE)
    assert (second.status, len(whole.comments)) == (0, 101)
    assert whole.comments[100]["body"].endswith(second.summary)
    assert whole.comments[0]["body"].endswith("mine")


def test_a_push_publishes_and_inputs_never_run_as_shell(whole):
    folder = "my $(touch ran) data"
    whole.commit({f"{folder}/m.jsonl": BAD})
    job = whole.job("push", {}, data=folder, pages="true", report_options="--title '$(touch ran)'")
    assert job.status == 0, job.log
    assert [name for name, _ in job.used][-1] == "actions/upload-pages-artifact"
    assert "30.0%" in job.summary
    assert not whole.comments
    assert not (whole.checkout / "ran").exists()


def test_pull_request_target_runs_none_of_the_pull_requests_code(whole, tmp_path):
    base = whole.commit({"data/m.jsonl": GOOD})
    whole.git("checkout", "-q", "-b", "fork")
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    modules = {f"{name}.py": code for name in ("calibreport", "json", "pickle", "numpy")}
    head = whole.commit({"data/m.jsonl": BAD} | modules)
    whole.git("checkout", "-q", "main")
    job = whole.pull_request(base, head, "other/evals", "pull_request_target", data=".", **GATE)
    assert_caught(job)
    assert "accuracy fell" in whole.comments[0]["body"]
    assert not (tmp_path / "ran").exists()
    assert whole.git("status", "--porcelain", cwd=whole.checkout) == ""


def refusal(status, message, *headers):
    return {"refusals": [(status, {"message": message}, headers)]}


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ({"token": "read"}, "needs the permission"),
        ({"token": "read", "source": "other/evals"}, "::notice::A pull request from a fork"),
        ({"token": "read", "source": "o/e", "on": "pull_request_target"}, "needs the permission"),
        (refusal(403, "Forbidden", ("x-ratelimit-remaining", "0")), "rate limit"),
        (refusal(403, "You have exceeded a secondary rate limit."), "rate limit"),
        (refusal(429, "Slow down", ("retry-after", "3600")), "rate limit"),
        (refusal(403, "Slow down", ("retry-after", "0")), None),
        (refusal(403, "The issue is locked."), "did not take the comment (HTTP 403)"),
    ],
)
def test_a_refused_comment_is_explained(whole, case, said):
    inputs = dict(case)
    whole.server.refusals += inputs.pop("refusals", [])
    # A misspelt gate is the quickest way to a comment.
    job = whole.pull_request(commit := whole.commit(), commit, fail_on_regression="ture", **inputs)
    assert (job.status, "must be true or false" in job.summary) == (2, True)
    assert len(whole.comments) == (0 if said else 1)
    assert said in job.log if said else "::warning::" not in job.log


def test_python_finds_its_libraries_in_every_step(tmp_path):
    python = tmp_path / "x64/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(
        '#!/bin/sh\necho "$LD_LIBRARY_PATH"\nmkdir -p "$3/bin"\nln -s /bin/echo "$3/bin/pip"'
    )
    python.chmod(0o755)
    variables = {"PYTHON": python, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output"}
    install, *later = [step for step in STEPS if "calibreport-venv" in step.get("run", "")]
    said = subprocess.check_output(
        ["bash", "-ec", install["run"]],
        env=os.environ | variables | {"LD_LIBRARY_PATH": "/theirs"},
        text=True,
    )
    assert said.splitlines()[0] == f"{tmp_path}/x64/lib:/theirs"
    assert (tmp_path / "output").read_text() == f"libraries={tmp_path}/x64/lib:/theirs\n"
    passed_on = {step["env"]["LD_LIBRARY_PATH"] for step in later}
    assert passed_on == {"${{ steps.install.outputs.libraries }}"}


def test_no_expression_is_written_into_a_script():
    scripts = [step["run"] for step in STEPS if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)
