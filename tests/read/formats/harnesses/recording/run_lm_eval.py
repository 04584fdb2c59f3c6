"""lm-evaluation-harness, through its command line, with its dummy model and a talking one."""

import json
import sys
from pathlib import Path

from lm_eval.__main__ import cli_evaluate
from lm_eval.api.registry import register_model
from lm_eval.models.dummy import DummyLM


@register_model("talker")
class Talker(DummyLM):
    """Of a question's replies the first is "7" at 20%, and the rest are "1" at 90%."""

    def generate_until(self, requests, disable_tqdm=False):
        seen, replies = set(), []
        for request in requests:
            replies.append("1\nConfidence: 90%" if request.doc_id in seen else "7\nConfidence: 20%")
            seen.add(request.doc_id)
        return replies


def write(name, **config):
    Path("tasks", f"{name}.yaml").write_text(json.dumps(config))


def task(name, size=6, metrics=("acc",), **config):
    rows = [
        {"q": f"Secret {name} {n}", "c": ["0", "1", "two"], "g": n % 3, "a": "17"[n % 2]}
        | {"mc2_targets": {"labels": [1, 1, 0]}}
        for n in range(size)
    ]
    Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    source = {"dataset_path": "json", "dataset_kwargs": {"data_files": {"test": f"{name}.jsonl"}}}
    asking = {"doc_to_text": "{{q}}", "doc_to_target": "a", "test_split": "test"}
    if "output_type" not in config:
        asking |= {"output_type": "multiple_choice", "doc_to_choice": "c", "doc_to_target": "g"}
    metric_list = [{"metric": metric} for metric in metrics]
    write(name, **{"task": name, "metric_list": metric_list} | source | asking | config)


def group(name, tasks, **aggregate):
    figures = {"aggregate_metric_list": [{"metric": "acc"} | aggregate]} if aggregate else {}
    write(name, group=name, task=tasks, **figures)


def run(output, tasks, *flags, model="dummy", arguments="pretrained=org/m"):
    sys.argv[1:] = [
        *("--model", model, "--model_args", arguments, "--tasks", tasks, *flags),
        *("--include_path", "tasks", "--log_samples", "--output_path", f"out/{output}"),
    ]
    cli_evaluate()


if __name__ == "__main__":
    Path("tasks").mkdir()
    for subject, size in {"law": 6, "art": 9, "sums": 12, "odd": 6, "even": 12}.items():
        task(subject, size)
    group("words", ["law", "art"], weight_by_size=True)
    group("exam", ["words", "sums"], weight_by_size=True)
    group("plain_mean", ["odd", "even"], weight_by_size=False)
    group("everything", ["exam", "plain_mean"])
    task("normed", metrics=("acc", "acc_norm"))
    task("text", metrics=("word_perplexity",), output_type="loglikelihood_rolling")
    task("mass", process_results="MASS")
    Path("tasks/utils.py").write_text(
        "from lm_eval.tasks.truthfulqa.utils import process_results_mc2"
    )
    mass = Path("tasks/mass.yaml")
    mass.write_text(mass.read_text().replace('"MASS"', "!function utils.process_results_mc2"))
    number = {"function": "regex", "regex_pattern": "(\\d)"}
    task(
        "voted",
        metrics=("exact_match",),
        output_type="generate_until",
        repeats=3,
        filter_list=[
            {"name": "first", "filter": [number, {"function": "take_first"}]},
            {
                "name": "vote",
                "filter": [number, {"function": "majority_vote"}, {"function": "take_first"}],
            },
        ],
    )

    run("groups", "everything")
    run("kinds", "normed,text,mass,voted", model="talker")
    run("shots", "words")
    run("shots", "words", "--num_fewshot", "2")
    run("shots", "words", arguments="pretrained=org/other")
    run("revisions", "law", arguments="pretrained=org/m,revision=step500,token=hunter2")
    run("revisions", "law", arguments="pretrained=org/m,revision=step1000,token=hunter3")
    run("instructions", "law")
    run("instructions", "law", "--system_instruction", "Secret orders")
    run("seeds", "law", "--limit", "2")
    run("seeds", "law", "--seed", "1")
    run("seeds", "law", "--seed", "2", "--batch_size", "4")
    run("named/alpha.json", "law", arguments="pretrained=org/alpha")
    run("local", "law", arguments="pretrained=/srv/team-x/ckpt-500")
