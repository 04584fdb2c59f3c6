"""Simulated results, for the two sides of a change."""

import json


def results(accuracy, **fields):
    rows = (
        {"id": n, "correct": n % 100 < accuracy, "confidence": 90, **fields} for n in range(200)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


GOOD, BAD = results(90), results(30)
GATE = {"fail_on_regression": "true"}


def assert_caught(job):
    """The fall from GOOD to BAD was seen, and is why the job failed."""
    assert job.status == 3, job.log
    assert "could not judge" not in job.summary
    assert "accuracy fell" in job.summary


def assert_not_judged(job, reason):
    assert job.status == 3, job.log
    assert job.summary.startswith("### Calibration: the gate failed, as it could not judge")
    assert reason in job.summary
