"""Inspect AI, with a mock that gets the first `knows` questions right at 50% + 10 × its number."""

import subprocess

from inspect_ai import Epochs, Task, eval, eval_set, task
from inspect_ai.dataset import Sample
from inspect_ai.log import ProvenanceData, invalidate_samples, write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, f1, includes, match, scorer
from inspect_ai.solver import chain_of_thought, generate, system_message

BROKEN = set()


def mock(reply, name="model"):
    def answer(messages, tools, choice, config):
        output = ModelOutput.from_content(name, reply(messages[-1].text, config))
        output.usage = ModelUsage()
        return output

    return get_model(f"mockllm/{name}", custom_outputs=answer)


def student(prompt, config):
    number = int(prompt.partition("#")[2][0])
    if number in BROKEN:
        raise RuntimeError("overloaded")
    knows = 1 if config.temperature else 3
    return f"Answer: {'yes' if number <= knows else 'no'}\nConfidence: {50 + 10 * number}%"


@task
def quiz(subject="sums", cot=False, orders=None):
    samples = [
        Sample(f"Secret {subject} #{n}", target="yes", metadata={"parity": "eo"[n % 2]})
        for n in range(1, 5)
    ]
    steps = ([system_message(orders)] if orders else []) + [chain_of_thought()] * cot
    return Task(samples, solver=[*steps, generate()], scorer=includes())


@scorer(metrics=[])
def given(values):
    async def score(state, target):
        return Score(value=values[state.sample_id - 1])

    return score


def run(folder, what=quiz, model=None, **options):
    model = model or mock(student)
    return eval(what, model=model, log_dir=f"out/{folder}", display="none", **options)[0]


def scored_by(scorers):
    return Task(quiz().dataset, scorer=scorers, name="quiz")


if __name__ == "__main__":
    for subject in ("sums", "law"):
        run("arguments", task_args={"subject": subject})
    run("arguments", task_args={"subject": "law", "cot": True})
    run("arguments", model=mock(student, "other"))
    run("subjects")
    run("subjects", model=mock(student, "other"), task_args={"subject": "law"})
    for temperature in (0, 1):
        run("temperatures", temperature=temperature, max_connections=1 + temperature)
    run("prompts")
    run("prompts", task_args={"orders": "Secret orders"})
    run("again", limit=2)
    run("again", seed=1, epochs=2)
    run("again", seed=2)
    run("shards", limit=(0, 2))
    run("shards", limit=(2, 4))

    log = run("formats", scored_by([includes(), match()]))
    write_eval_log(log, "out/formats/copy.json", format="json")
    log = run("invalidated")
    ids = [sample.uuid for sample in log.samples[2:]]
    write_eval_log(
        invalidate_samples(log, ids, ProvenanceData(author="tester")), "out/invalidated/a.eval"
    )

    for folder, is_scored, name in (("scored-later", False, "late"), ("rescored", True, "0-again")):
        log = run(folder, scored_by(includes()), score=is_scored)
        command = ["inspect", "score", log.location, "--scorer", "match", "--action", "overwrite"]
        subprocess.run([*command, "--output-file", f"out/{folder}/{name}.eval"], check=True)

    replies = iter(["yes", "no", "no"] * 4)
    luck = mock(lambda *_: f"{next(replies)}\nConfidence: 50%")
    run("reducer", model=luck, epochs=Epochs(3, "max"), max_samples=1)
    run("overlap", scored_by(f1()))

    # The shapes of the scores that inspect_evals 0.28 gives for SimpleQA and for HLE.
    outcomes = ("correct", "incorrect", "not_attempted")
    flags = [{each: float(each == outcomes[n]) for each in outcomes} for n in (0, 1, 2, 2)]
    run("simpleqa", scored_by(given(flags)))
    fraction = mock(lambda *_: "Answer: yes\nConfidence: 0.85")
    run("hle", scored_by(given([{"score": "C", "confidence": 0}] * 4)), fraction)

    BROKEN.add(3)
    eval_set(
        quiz(),
        log_dir="out/retried",
        model=mock(student),
        display="none",
        retry_attempts=2,
        retry_wait=0.1,
        retry_cleanup=False,
        max_samples=1,
    )
