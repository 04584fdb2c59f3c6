"""HELM, with its tutorial's scenario and a mock that is right on numbers under 60."""

import json
import math
import os
import re
import subprocess
from pathlib import Path

from helm.clients.simple_client import SimpleClient
from helm.common.request import GeneratedOutput, RequestResult, Token


class Mock(SimpleClient):
    """It gives its letter a probability of the number in the question, as a percentage."""

    def make_request(self, request):
        number = int(re.findall(r"\d\d", request.prompt)[-1])
        text, log = "AB"[(number + (number >= 60)) % 2], math.log(number / 100)
        completion = GeneratedOutput(text=text, logprob=log, tokens=[Token(text, log)])
        return RequestResult(
            success=True, embedding=[], completions=[completion], cached=False, request_time=0
        )


def run(folder, suite, *entries, flags=()):
    output = ["--output-path", f"out/{folder}/benchmark_output", "--suite", suite]
    options = ["--max-eval-instances", "6", "--disable-cache", "--exit-on-error", *flags]
    subprocess.run(["helm-run", *output, *options, "--run-entries", *entries], check=True)
    return output


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    deployment = {
        "name": "mock/model",
        "model_name": "mock/model",
        "tokenizer_name": "simple/tokenizer1",
        "max_sequence_length": 2048,
        "client_spec": {"class_name": "run_helm.Mock"},
    }
    Path("prod_env").mkdir()
    deployments = json.dumps({"model_deployments": [deployment]})
    Path("prod_env/model_deployments.yaml").write_text(deployments)
    quiz = "simple_mcqa:model=mock/model"
    output = run("summarized", "v1", quiz, "simple_mcqa:model=simple/model1")
    subprocess.run(["helm-summarize", *output], check=True)
    run("trials", "v1", quiz, flags=["--num-train-trials", "2"])
    run("shots", "v1", quiz, f"{quiz},max_train_instances=0")
    run("perturbed", "v1", f"{quiz},data_augmentation=extra_space")
    run("suites", "v1", quiz)
    run("suites", "v2", quiz)
