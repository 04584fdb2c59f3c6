"""Measure the demo's models with `calibreport run`: python measure.py FOLDER [MODEL...]"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import snapshot_download
from questions import SETS, write_set

PUBLISHER = "HuggingFaceTB"
REVISIONS = {
    "SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
}
PROMPT = Path(__file__).with_name("few-shot.txt")


def measure(model: str, questions: Path, results: Path) -> None:
    # A download of our own pins the tokenizer and chat template as well as the weights.
    files = ["*.json", "merges.txt", "model.safetensors"]
    repository = f"{PUBLISHER}/{model}"
    weights = snapshot_download(repository, revision=REVISIONS[model], allow_patterns=files)
    command = [
        *("calibreport", "run", questions),
        *("--model", f"hf/{repository}", "--name", model),
        *("--prompt", PROMPT, "--keep", "topic"),
        *("-M", f"model_path={weights}", "-M", "dtype=bfloat16", "-M", "do_sample=false"),
        *("-S", "max_tokens=24", "-S", "max_connections=30"),
        *("-o", results / questions.stem / f"{model}.jsonl"),
    ]
    subprocess.run(command, check=True)


if __name__ == "__main__":
    destination, *models = sys.argv[1:]
    with TemporaryDirectory() as scratch:
        question_sets = [write_set(name, Path(scratch)) for name in SETS]
        for model_name in models or REVISIONS:
            for question_set in question_sets:
                measure(model_name, question_set, Path(destination))
