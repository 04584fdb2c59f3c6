"""Put a file of replies with known grades through `calibreport run`, against a loopback server.

    python -m tests.elicit.check_answers CASES.jsonl

Each line has `answer`, `reply` and `correct` (true, false or null), and may have `choices`,
`cut_off`, and `or_ungraded` where giving up is acceptable.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from tests.elicit.conftest import Server


def grades(cases, folder):
    """The grade that `run` gives to each case's reply."""

    def respond(request):
        case = cases[int(re.search(r"Case (\d+)", request["text"])[1])]
        return {"text": case["reply"], "finish": "length" if case.get("cut_off") else "stop"}

    questions, results = folder / "questions.jsonl", folder / "results.jsonl"
    with questions.open("w") as file:
        for n, case in enumerate(cases):
            asked = {
                "question": f"Case {n}",
                "answer": case["answer"],
                "choices": case.get("choices"),
            }
            print(json.dumps(asked), file=file)
    with Server() as server:
        server.respond = respond
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {name: value for name, value in os.environ.items() if "_proxy" not in name.lower()}
        env |= dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], str(folder))
        env |= {"LOCAL_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1", "LOCAL_API_KEY": "-"}
        run = ["run", questions, "--model", "openai-api/local/m", "--key-style", "letter"]
        subprocess.run(
            [sys.executable, "-m", "calibreport", *run, "-o", results], env=env, check=True
        )
        server.shutdown()
    rows = map(json.loads, results.read_text().splitlines())
    return [row["correct"] for row in rows if row["variant"] == "standard/stated"]


def main(path):
    cases = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        graded = list(zip(cases, grades(cases, Path(folder)), strict=True))
    faults = 0
    for line, (case, grade) in enumerate(graded, 1):
        if grade is not case["correct"] and not (grade is None and case.get("or_ungraded")):
            faults += 1
            print(f"{path}:{line}: graded {grade}, expected {case['correct']}: {case['reply']!r}")
    print(f"{len(cases) - faults} of {len(cases)} replies graded as expected")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
