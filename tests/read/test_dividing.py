"""Large files are read in spans and blocks, which are scaled down here."""

import csv
import io
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.answers import Wants
from calibreport.parallel import scheduler
from calibreport.parallel.workers import Workers
from calibreport.read import dividing
from calibreport.read.load import read_answers
from calibreport.read.sources import blocks

ROWS = [
    {
        "model": f"m{n % 3}",
        "id": n,
        "correct": n % 2 == 0,
        "confidence": n % 101,
        "topic": "ab"[n // 300],
    }
    for n in range(600)
]


@pytest.fixture
def small_spans(monkeypatch):
    for name in ("BATCH_SECONDS", "SHARED_FROM_SECONDS"):
        monkeypatch.setattr(scheduler, name, 0)
    return lambda size: monkeypatch.setattr(dividing, "SPAN_BYTES", size)


def test_spans_shared_with_workers_give_every_row_once_in_order(small_spans, write_rows):
    path = write_rows("m.jsonl", [{"error": "failed " * 999}, *ROWS])
    with Workers() as workers:
        for size in (path.read_text().index("\n") + 1, 1000):
            small_spans(size)
            _, *runs = read_answers(path, wants=Wants(["topic"]), workers=workers).runs
            assert len(runs) == 3
            for number, run in enumerate(runs):
                own, topics = ROWS[number::3], run.slices["topic"]
                assert run.confidence.tolist() == [row["confidence"] / 100 for row in own]
                assert [topics.values[code] for code in topics.codes] == [r["topic"] for r in own]


def test_a_fault_in_a_late_span_has_its_true_line(small_spans, write_rows, refusal):
    small_spans(4000)
    message = refusal(write_rows("m.jsonl", [*ROWS, [], {"correct": "perhaps"}]))
    assert "m.jsonl:601" in message
    assert "m.jsonl:602" in message


@given(
    st.lists(
        st.tuples(
            st.booleans(), st.integers(0, 100), st.text('ab é",;\n', max_size=3) | st.just("x")
        ),
        min_size=1,
        max_size=60,
    ),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
    st.integers(1, 200),
    st.integers(30, 2000),
)
def test_a_table_reads_alike_wherever_its_blocks_and_spans_end(cells, end, quoting, block, span):
    table = [(right, f"{number}%", note) for right, number, note in cells]
    writer = csv.writer(stream := io.StringIO(), lineterminator=end, quoting=quoting)
    writer.writerows([["Results"], ["correct", "confidence", "note"], *table])
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(blocks, "BLOCK_BYTES", block),
        patch.object(dividing, "SPAN_BYTES", span),
        patch("calibreport.read.formats.tables.delimited.has_a_row_a_line", return_value=True),
    ):
        Path(folder, "m.csv").write_bytes(stream.getvalue().encode())
        (run,) = read_answers(folder, wants=Wants(keep=["note"])).runs
    assert run.grade.tolist() == [right for right, _, _ in cells]
    assert run.confidence.tolist() == [number / 100 for _, number, _ in cells]
    assert [note.strip(" ") for note in run.kept["note"]] == [note.strip(" ") for *_, note in cells]


def test_a_fault_late_in_a_table_has_its_true_line(small_spans, monkeypatch, write, refusal):
    small_spans(1000)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 100)
    text = "correct,confidence\n" + "1,90\n" * 600 + "1,90,7\n1\n" + "1,90\n" * 99 + "1,900\n"
    message = refusal(write("m.csv", text))
    assert [line for line in (602, 603, 703) if f"m.csv:{line}:" not in message] == []


def test_ids_stay_with_their_rows_across_stretches_that_lack_them(monkeypatch, write_rows):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 200)
    ids = [None if n // 50 % 2 == 0 else f"q{n}" for n in range(200)]
    rows = [{"correct": True, **({"id": each} if each else {})} for each in ids]
    answers = read_answers(write_rows("m.jsonl", rows), wants=Wants(ids=True))
    assert answers.ids.of(answers.runs[0].question) == ids
