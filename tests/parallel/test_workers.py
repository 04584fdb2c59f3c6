import math
import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from calibreport import CalibreportError
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.parallel import scheduler
from calibreport.parallel.workers import Workers
from tests.simulated import gathered, stated


def test_released_workers_end_and_later_tasks_start_new_ones():
    with Workers(1) as workers:
        first = workers.submit(os.getpid).result()
        workers.release()
        assert not psutil.pid_exists(first)
        assert workers.submit(os.getpid).result() != first


def test_results_and_errors_come_back():
    with Workers(2) as workers:
        assert workers.submit(os.getpid).result() != os.getpid()
        assert list(scheduler.scheduled(math.factorial, range(5), [1] * 5, "", workers)) == [
            1,
            1,
            2,
            6,
            24,
        ]
        with pytest.raises(ValueError, match="negative"):
            workers.submit(math.factorial, -1).result()


def test_sharing_the_analysis_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    answers = gathered(
        stated(0.1).run(rng, 300, f"m{n}", variant=v) for n in range(30) for v in "ab"
    )
    alone = analyse(answers, ReportOptions())
    monkeypatch.setattr(scheduler, "SHARED_FROM_SECONDS", 0)
    with Workers(2) as workers:
        workers.submit(os.getpid).result()
        shared = analyse(answers, ReportOptions(), workers)
    assert (shared.runs, shared.findings) == (alone.runs, alone.findings)


def test_a_killed_worker_is_a_clear_error():
    with Workers(1) as workers, pytest.raises(CalibreportError, match="ended early"):
        workers.submit(signal.raise_signal, signal.SIGKILL).result()


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise TimeoutError


@pytest.mark.parametrize(
    ("victim", "sent", "status", "said"),
    [
        ("command", signal.SIGINT, 130, "Interrupted"),
        ("command", signal.SIGTERM, 130, "Interrupted"),
        ("command", signal.SIGKILL, -signal.SIGKILL, ""),
        ("workers", signal.SIGKILL, 1, "worker process ended early"),
    ],
)
def test_a_stopped_build_keeps_the_old_site_and_leaves_no_process(
    write_rows, tmp_path, victim, sent, status, said
):
    rows = [{"benchmark": f"b{n}", "correct": True, "confidence": 0.5} for n in range(60)]
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("old")
    command = [sys.executable, "-m", "calibreport", "build", write_rows("m.jsonl", rows), "--force"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as build:
        build.stderr.readline()  # The summary of what was read: the work is under way.
        workers = wait_for(build.children)
        for process in workers if victim == "workers" else [build]:
            process.send_signal(sent)
        errors = build.stderr.read()
        assert build.wait() == status
    assert said in errors
    assert "Traceback" not in errors
    wait_for(lambda: all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers))
    assert [path.read_text() for path in (tmp_path / "site").iterdir()] == ["old"]
