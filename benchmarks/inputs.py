"""Seeded, simulated results of any shape."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

PROSE = 'the answer follows from a second step, so check "each" case again.\nThen é × 2 gives'
CHUNK_ROWS = 200_000


class Shape(NamedTuple):
    models: int
    benchmarks: int
    rows: int
    """In each run."""
    text_bytes: int = 0
    continuous_every: int = 0
    """Every so many models give a continuous confidence, and the rest a multiple of 5."""
    variants: int = 1
    attempts: int = 1
    categories: int = 0
    one_file: bool = False


def write(folder: Path, shape: Shape, seed: int = 0) -> Path:
    rng, encoder = np.random.default_rng(seed), msgspec.json.Encoder()
    texts = [" ".join(rng.choice(PROSE.split(" "), shape.text_bytes // 5)) for _ in range(50)]
    for benchmark, model, variant in np.ndindex(shape.benchmarks, shape.models, shape.variants):
        name = "all" if shape.one_file else f"bench-{benchmark}/model-{model}-{variant}"
        path = folder / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        run = {"model": f"model-{model}", "benchmark": f"bench-{benchmark}"}
        if shape.variants > 1:
            run["variant"] = f"prompt-{variant}"
        continuous = shape.continuous_every and model % shape.continuous_every == 0
        skill = rng.uniform(0.3, 1)
        with path.open("ab") as file:
            for start in range(0, shape.rows, CHUNK_ROWS):
                share = 0.05 + 0.95 * rng.beta(4, 2, min(CHUNK_ROWS, shape.rows - start))
                stated = (
                    np.round(100 * share, 5) if continuous else 5 * np.round(20 * share).astype(int)
                )
                right = rng.random(len(share)) < skill * share
                answers = enumerate(zip(right.tolist(), stated.tolist(), strict=True), start)
                rows = [run | _row(shape, texts, index, *answer) for index, answer in answers]
                file.write(encoder.encode_lines(rows))
    return folder


def _row(
    shape: Shape, texts: list[str], index: int, right: bool, stated: float
) -> dict[str, object]:
    question, attempt = divmod(index, shape.attempts)
    row: dict[str, object] = {"id": f"q{question}", "correct": right, "confidence": stated}
    if shape.attempts > 1:
        row["attempt"] = attempt
    if shape.categories:
        row["category"] = f"topic-{question % shape.categories}"
    if shape.text_bytes:
        row["response"] = f"{texts[index % len(texts)]}\nConfidence: {stated}%"
    return row
