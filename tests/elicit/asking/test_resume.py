"""Nothing is paid for twice, served stale or overwritten."""

import os
import signal
import subprocess
import sys
import threading

import pytest

PERU = {"id": "q1", "question": "Capital of Peru?", "answer": "Lima"}
NORWAY = {"id": "q2", "question": "Capital of Norway?", "answer": "Oslo"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes(bench, server, stop):
    bench.ask_many(6)
    answer, stalled, release = server.respond, threading.Event(), threading.Event()

    def stall_at_the_fourth(request):
        if len(server.requests) == 4:
            stalled.set()
            release.wait()
        return answer(request)

    server.respond = stall_at_the_fourth
    # A shell's background jobs inherit an ignored SIGINT.
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from calibreport.cli import main; main()"
    )
    command = [sys.executable, "-c", code, *bench.command("-S", "max_connections=1")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert stalled.wait(120)
            assert "another run is writing this file" in bench.run().stderr
            process.send_signal(getattr(signal, stop))
            said = process.communicate(timeout=120)[1]
        finally:
            process.kill()
            release.set()
    if stop == "SIGINT":
        assert process.returncode == 130
        assert (
            said == "\nThe replies so far are kept. Run the same command to resume.\nInterrupted.\n"
        )
    assert not bench.output.exists()

    server.requests = []
    assert "3 new replies, 3 kept from before" in bench.run().stderr
    assert sorted(request["text"][:5] for request in server.requests) == ["No. 3", "No. 4", "No. 5"]
    assert bench.results() == [(True, 0.8)] * 6


def test_a_finished_run_costs_nothing_again(bench, server):
    server.respond = lambda _: "Exact Answer: Lima\nConfidence: 80%\nVerdict: correct"
    bench.run("--judge", "openai-api/local/j")
    written, server.requests = bench.output.read_bytes(), []
    assert bench.run("--judge", "openai-api/local/j", "-S", "max_connections=3").exit_code == 0
    assert (bench.output.read_bytes(), server.requests) == (written, [])


def test_a_run_may_grow(bench, server):
    bench.run("--limit", 1)
    bench.run()
    bench.run("--attempts", 2)
    assert len(server.requests) == len(bench.results()) == 4


@pytest.mark.parametrize(
    ("options", "questions", "calls"),
    [
        (["--prompt", "explain"], [PERU, NORWAY], 2),
        (["--model", "openai-api/local/other", "--name", "openai-api/local/m"], [PERU, NORWAY], 2),
        (["-S", "temperature=0.5"], [PERU, NORWAY], 2),
        (["-M", "organization=other"], [PERU, NORWAY], 2),
        (["--judge", "openai-api/local/j"], [PERU, NORWAY], 2),
        (["--limit", 1], [PERU, NORWAY], 0),
        ([], [PERU, {**NORWAY, "question": "Capital of Chile?"}], 1),
        ([], [PERU, {**NORWAY, "answer": "Lima"}], 0),
    ],
)
def test_a_change_needs_replace_and_asks_only_what_changed(
    bench, server, options, questions, calls
):
    server.respond = lambda _: "Exact Answer: Lima\nConfidence: 80%"
    bench.run()
    written, server.requests = bench.output.read_bytes(), []
    server.respond = lambda _: "Exact Answer: Lima\nConfidence: 30%\nVerdict: correct"
    bench.ask(*questions)

    refused = bench.run(*options)
    assert refused.exit_code == 2
    assert "holds results that this run would not give" in refused.stderr
    assert (bench.output.read_bytes(), server.requests) == (written, [])

    assert bench.run(*options, "--replace").exit_code == 0
    assert len(server.requests) == calls
    assert bench.output.read_bytes() != written


def test_another_judge_gives_its_own_verdicts(bench, server):
    says = {"m": "Lima", "kind": "Verdict: correct", "harsh": "Verdict: incorrect"}
    server.respond = lambda request: says[request["model"]]
    bench.run("--judge", "openai-api/local/kind")
    bench.run("--judge", "openai-api/local/harsh", "--replace")
    assert bench.results() == [(False, None)] * 2


def test_another_server_is_another_model(bench, server, monkeypatch):
    bench.run()
    monkeypatch.setenv("LOCAL_BASE_URL", f"http://127.0.0.1:{server.server_port}/v2")
    assert "2 new replies" in bench.run("--replace").stderr


def test_fresh_asks_again(bench, server):
    bench.run()
    server.respond = lambda _: "Exact Answer: Oslo\nConfidence: 20%"
    bench.run("--fresh")
    assert bench.results() == [(False, 0.2), (True, 0.2)]


@pytest.mark.parametrize("ran_before", [False, True])
def test_rows_from_elsewhere_are_never_overwritten(bench, ran_before):
    bench.output.parent.mkdir()
    if ran_before:
        bench.run()
    with bench.output.open("a") as file:
        file.write('{"correct": true, "confidence": 1}\n')
    before = bench.output.read_bytes()
    result = bench.run()
    assert (result.exit_code, bench.output.read_bytes()) == (2, before)
    assert "was not written by a run that can be resumed here" in result.stderr


def test_a_file_that_appears_during_the_run_survives(bench, server):
    def respond(_):
        bench.output.write_text("someone else's")
        return "Lima"

    server.respond = respond
    assert bench.run().exit_code == 2
    assert bench.output.read_text() == "someone else's"


def test_the_question_file_is_never_replaced(bench):
    result = bench.run("-o", bench.questions, "--replace")
    assert result.exit_code == 2
    assert "is the question file" in result.stderr
