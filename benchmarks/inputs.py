"""Seeded, simulated results of any shape."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd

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


def as_csv(source: Path, folder: Path) -> Path:
    """The same files as tables."""
    for path in source.rglob("*.jsonl"):
        (table := folder / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        pd.read_json(path, lines=True).to_csv(table.with_suffix(".csv"), index=False)
    return folder


def interleaved(source: Path, folder: Path) -> Path:
    """The same rows in one file, in which the runs take turns."""
    folder.mkdir(parents=True)
    with ExitStack() as stack, (folder / "all.jsonl").open("wb") as file:
        runs = [stack.enter_context(path.open("rb")) for path in sorted(source.rglob("*.jsonl"))]
        file.writelines(map(b"".join, zip(*runs, strict=True)))
    return folder


def write_wide(folder: Path, models: int, questions: int, seed: int = 0) -> Path:
    """One set of answers as native.jsonl, and with a row a question as wide.csv and wide.jsonl."""
    rng, encoder = np.random.default_rng(seed), msgspec.json.Encoder()
    stated = rng.beta(4, 2, (models, questions)).round(3)
    right = rng.random(stated.shape) < 0.8 * stated
    ids, names = [f"q{n}" for n in range(questions)], [f"model{n}" for n in range(models)]
    folder.mkdir(parents=True)
    with (folder / "native.jsonl").open("wb") as file:
        for name, *own in zip(names, right, stated, strict=True):
            answers = zip(ids, *(each.tolist() for each in own), strict=True)
            rows = [{"model": name, "id": q, "correct": r, "confidence": s} for q, r, s in answers]
            file.write(encoder.encode_lines(rows))
    with (folder / "wide.jsonl").open("wb") as file:
        for question, *own in zip(ids, right.T, stated.T, strict=True):
            answers = zip(names, *(each.tolist() for each in own), strict=True)
            nested = {name: {"correct": r, "confidence": s} for name, r, s in answers}
            file.write(encoder.encode({"id": question, **nested}) + b"\n")
    columns = {f"{name}_correct": own for name, own in zip(names, right, strict=True)}
    columns |= {f"{name}_confidence": own for name, own in zip(names, stated, strict=True)}
    pd.DataFrame({"id": ids, **columns}).to_csv(folder / "wide.csv", index=False)
    return folder


def write_joined(folder: Path, rows: int, seed: int = 0) -> Path:
    """One set of answers as native.jsonl, and as guesses.jsonl with a shuffled labels.jsonl."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"id": [f"q{n}" for n in range(rows)], "model": "model"})
    frame["confidence"] = rng.beta(4, 2, rows).round(3)
    frame["correct"] = rng.random(rows) < 0.8 * frame["confidence"]
    frame["label"] = rng.choice(list("ABCD"), rows)
    frame["guess"] = frame["label"].where(frame["correct"], "E")
    folder.mkdir(parents=True)
    for name, table in {
        "native": frame[["id", "model", "correct", "confidence"]],
        "guesses": frame[["id", "model", "guess", "confidence"]],
        "labels": frame[["id", "label"]].sample(frac=1, random_state=seed),
    }.items():
        table.to_json(folder / f"{name}.jsonl", orient="records", lines=True)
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
