"""Memory follows the fields in use, whatever else the rows hold."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from calibreport.read.sources import blocks

ROWS = 12_000
EXTRAS = {
    "an object keyed by data": lambda n: {"found": {f"d{n}_{k}": {"score": 0.5} for k in range(3)}},
    "keys at the top level": lambda n: {f"d{n}_{k}": 0.5 for k in range(3)},
    "keys in stretches": lambda n: {"found": {f"d{n // 20}": {"confidence": 0.5, "id": 3}}},
    "top-level keys in stretches": lambda n: {f"d{n // 20}_conf": 0.5},
}


def peak_megabytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("extra", EXTRAS.values(), ids=EXTRAS)
def test_keys_that_are_data(extra, monkeypatch, write, rows):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 30_000)
    lines = (json.dumps({"correct": n % 2, "confidence": 0.7, **extra(n)}) for n in range(ROWS))
    path, found = write("m.jsonl", "\n".join(lines)), []
    # A column for each of the 600 or more keys would take 65 MB or more.
    assert peak_megabytes(lambda: found.extend(rows(path))) < 25
    assert found == [(n % 2, 0.7) for n in range(ROWS)]


@pytest.mark.parametrize("is_saved", [False, True])
def test_embeddings_in_a_frame_or_parquet(is_saved, write, rows):
    frame = pd.DataFrame({"correct": 1, "confidence": 0.7, "vector": list(np.ones((8000, 200)))})
    source = write("m.parquet", frame.to_parquet()) if is_saved else frame
    rows(source)  # This imports the libraries.
    assert peak_megabytes(lambda: rows(source)) < 20  # As Python's floats they would take 50.
