"""promptfoo, with a mock that gets the first `knows` questions right at 60% + 10 × its number."""

import json
import subprocess
from pathlib import Path

MODEL = """
module.exports = class {
  constructor({id, config}) { this.id = () => id; this.config = config; this.calls = 0; }
  async callApi(prompt, {vars: {n}}) {
    const {knows = 3, fails, grades} = this.config || {};
    if (n === fails) return {error: 'overloaded'};
    if (grades) return {output: JSON.stringify({pass: true, score: 1, reason: 'fine'})};
    const answer = n % 10 < knows ? 'yes' : 'no';
    return {output: `Answer: ${answer}\\nConfidence: ${60 + 10 * (n % 10)}%`};
  }
};
"""
RIGHT = {"type": "contains", "value": "yes", "metric": "right"}


def mock(label=None, **config):
    return {"id": "file://mock.js", "config": config} | ({"label": label} if label else {})


def run(*outputs, numbers=range(4), asserts=(RIGHT,), options=None, flags=(), **config):
    config = {
        "prompts": ["Secret question {{n}}"],
        "providers": [mock("good")],
        "tests": [{"vars": {"n": n}, "metadata": {"parity": "eo"[n % 2]}} for n in numbers],
        "defaultTest": {"assert": list(asserts), "options": options or {}},
    } | config
    Path("config.json").write_text(json.dumps(config))
    paths = [Path("out", output) for output in outputs]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    command = ["promptfoo", "eval", "-c", "config.json", "--no-cache", "--no-table", *flags]
    status = subprocess.run([*command, "-o", *paths], check=False).returncode
    assert status in (0, 100)  # The second means that a test failed.


if __name__ == "__main__":
    Path("mock.js").write_text(MODEL)
    Path("prompts").mkdir()
    Path("prompts/terse.txt").write_text("Secret and short {{n}}")
    Path("prompts/two.txt").write_text("Secret one {{n}}\n---\nSecret two {{n}}")

    run(
        *(f"exports/results.{suffix}" for suffix in ("json", "jsonl", "csv", "yaml")),
        providers=[mock("good"), mock("bad", knows=1, fails=3)],
        prompts=["Secret question {{n}}", {"raw": "Think secretly {{n}}", "label": "cot"}],
    )
    run("repeat/results.jsonl", flags=["--repeat", "3"])
    run(
        "configs/results.json",
        "configs/results.jsonl",
        providers=[mock(knows=3, apiKey="hunter2"), mock(knows=1, apiKey="hunter3")],
    )
    run("prompt-files/results.json", prompts=["file://prompts/terse.txt", "file://prompts/two.txt"])
    run("suites/sums.json", description="Sums")
    run("suites/sums-again.json", description="Sums", providers=[mock("bad", knows=1)])
    run("suites/law.jsonl", numbers=range(10, 13))
    stated = {"type": "javascript", "value": "output.match(/(\\d+)%/)[1] / 100", "weight": 0}
    has_one = {"type": "javascript", "value": "output.includes('%')", "metric": "confidence_format"}
    run("named-score/results.jsonl", asserts=[RIGHT, stated | {"metric": "confidence"}, has_one])
    run(
        "named-check/results.jsonl",
        asserts=[RIGHT, {"type": "regex", "value": "\\d+%", "metric": "confidence"}],
    )
    run("transform/results.jsonl", options={"transform": "output.split('\\n')[0]"})
    run(
        "grader/results.jsonl",
        asserts=[{"type": "llm-rubric", "value": "Says yes", "metric": "right"}],
        options={"provider": mock(grades=True, fails=1)},
    )
    run("no-assertions/results.jsonl", asserts=[])
