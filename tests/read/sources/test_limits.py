"""The limits, scaled down to keep the files small."""

import gzip
import json

import pytest

from calibreport.read.sources import limits


@pytest.mark.parametrize("name", ["m.jsonl", "m.json", "m.csv"])
def test_a_row_past_the_limit(name, monkeypatch, write, refusal):
    monkeypatch.setattr(limits, "ROW_BYTES", limits.MB)
    short, long = (json.dumps({"correct": 1, "note": "x" * size}) for size in (1, 2 * limits.MB))
    content = {
        "m.jsonl": f"{short}\n{long}\n",
        "m.json": f"[{short},\n{long}]",
        "m.csv": f"correct,note\n1,{'x' * 2 * limits.MB}\n",
    }
    assert f"{name}:2: this row is over 1 MB" in refusal(write(name, content[name]))


def test_a_file_that_unpacks_past_the_limit(monkeypatch, write, refusal):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    packed = gzip.compress(b'{"correct": true}\n' * 2 + b"\n" * 4 * limits.MB)
    assert "unpacks to over 1 MB" in refusal(write("m.jsonl.gz", packed))


def test_nesting_past_the_limit(write, refusal):
    row = '{"correct": true, "note": ' + "[" * 100_000 + "]" * 100_000 + "}\n"
    assert "nested too deeply" in refusal(write("m.jsonl", row * 2))
    assert "nested too deeply" in refusal(write("m.json", row))


def test_runs_and_slice_values_past_the_limits(monkeypatch, write_rows, refusal):
    path = write_rows(
        "m.jsonl", [{"model": name, "correct": True, "topic": name} for name in "abc"]
    )
    monkeypatch.setattr(limits, "SLICE_VALUES", 1)
    assert "over 1 values" in refusal(path, by=["topic"])
    monkeypatch.setattr(limits, "RUNS", 2)
    assert "runs, the limit" in refusal(path)


def test_reading_stops_when_too_many_rows_are_broken(monkeypatch, write_rows, refusal, rows):
    monkeypatch.setattr(limits, "BROKEN_ROWS", 10)
    path = write_rows("m.jsonl", [{"correct": True}, *range(20)])
    assert "m.jsonl:2" in refusal(path)
    assert "reading stopped" in refusal(path)
    assert rows(path, skip_invalid=True) == [(1, None)]
