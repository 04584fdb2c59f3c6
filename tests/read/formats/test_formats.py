import csv
import gzip
import io
import json
import random
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.errors import InputError
from calibreport.read.formats.records import read_records
from calibreport.read.formats.registry import FORMATS
from calibreport.read.load import read_answers
from calibreport.read.sources.packing import zipfile, zstd

MODEL = "señor-7b"
ROWS = [
    {"model": MODEL, "id": 1, "correct": True, "confidence": 90},
    {"model": MODEL, "id": 2, "correct": False, "confidence": 62.5},
    {"model": MODEL, "id": 3, "correct": True, "confidence": 70},
]
EXPECTED = [(1, 0.9), (0, 0.625), (1, 0.7)]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CSV = pd.DataFrame(ROWS).to_csv(index=False, lineterminator="\n")
KEYED = {row["id"]: {"correct": row["correct"], "confidence": row["confidence"]} for row in ROWS}


def reply(row):
    return f"Exact Answer: 4\nConfidence: {row['confidence']}%"


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def inspect_eval():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", json.dumps({"eval": {"model": MODEL, "task": "sums"}}))
        for row in ROWS:
            sample = {
                "id": row["id"],
                "output": {"choices": [{"message": {"content": reply(row)}}]},
                "scores": {"match": {"value": "C" if row["correct"] else "I"}},
            }
            archive.writestr(f"samples/{row['id']}_epoch_1.json", json.dumps(sample))
    return stream.getvalue()


TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
SOURCES = {
    "JSONL": JSONL,
    "JSON": json.dumps(ROWS, indent=1),
    "CSV": CSV,
    "workbook": workbook(Notes=[["Made in May"]], Data=[["Results"], [], *TABLE]),
    "Parquet": pd.DataFrame(ROWS).to_parquet(),
    "Inspect AI": inspect_eval(),
    "HLE script": json.dumps(
        {
            row["id"]: {"model": MODEL, "response": reply(row), "judge_response": KEYED[row["id"]]}
            for row in ROWS
        }
    ),
    "lm-evaluation-harness": lines(
        {"doc_id": r["id"], "resps": [[reply(r)]], "filtered_resps": ["4"], "acc": +r["correct"]}
        for r in ROWS
    ),
    "HELM": json.dumps(
        [
            {
                "instance_id": row["id"],
                "train_trial_index": 0,
                "stats": [
                    {"name": {"name": "exact_match"}, "mean": +row["correct"]},
                    {"name": {"name": "max_prob"}, "mean": row["confidence"] / 100},
                ],
            }
            for row in ROWS
        ]
    ),
    "promptfoo": lines(
        {
            "provider": {"id": MODEL},
            "testIdx": row["id"],
            "success": row["correct"],
            "response": {"output": reply(row)},
        }
        for row in ROWS
    ),
}


@pytest.mark.parametrize("name", [each.NAME for each in FORMATS])
def test_every_reader_gives_the_same_answers_whatever_the_file_is_called(name, write, read, rows):
    source = pd.DataFrame(ROWS) if name == "DataFrame" else write(f"{MODEL}.dat", SOURCES[name])
    answers, native = read(source), read(write("native.jsonl", JSONL))
    assert answers.sources[0].format == name
    assert answers.runs[0].name.model == MODEL
    assert rows(source) == EXPECTED
    assert answers.runs[0].question.tolist() == native.runs[0].question.tolist()


SAVED = {
    "byte order mark and CRLF": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "joined files with marks": JSONL.replace("{", "\ufeff{"),
    "UTF-16": JSONL.encode("utf-16"),
    "gzip": gzip.compress(JSONL.encode()),
    "zstd of UTF-16 CSV": zstd.compress(CSV.encode("utf-16")),
    "Unicode line ends in text": JSONL.replace("}", ', "note": "a\u2028b\x85c"}'),
    "half an emoji and NaN": JSONL.replace("}", r', "note": "\ud83d", "loss": NaN}'),
    "pretty objects in a row": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "code fence": f"```json\n{json.dumps(ROWS, indent=1)}\n```\n",
    "array with a mark": "\ufeff" + json.dumps(ROWS),
    "wrapper": json.dumps({"correct": 2, "usage": [{"tokens": 3}], "results": ROWS}),
    "keyed in a wrapper": json.dumps({"config": {"model": MODEL}, "results": KEYED}, indent=1),
    "wrapper of objects": json.dumps({"run": {"llm": MODEL}, "sum": {"correct": 2}, "rows": KEYED}),
    "a column at a time": pd.DataFrame(ROWS).to_json(),
    "European Excel": CSV.replace(",", ";").replace(".", ",").encode("cp1252"),
    "tabs and old Mac line ends": CSV.replace(",", "\t").replace("\n", "\r"),
    "title, gaps and total": f"Confidence,,,\n,,,\n{CSV}\n,,,\nTotal,,,222.5\n",
    "joined tables": CSV.replace("62.5\n", "62.5\n" + CSV.splitlines()[0] + "\n"),
    "typed header": CSV.replace("correct,confidence", " Is Correct? ,Confidence (%)"),
    "huge cell": CSV.replace("\n", ',"' + "x\n" * 100_000 + '"\n').replace(
        "x\n" * 100_000, "why", 1
    ),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(content, write, runs):
    assert runs(write("saved.json", content)) == {f"{MODEL}/results": EXPECTED}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_table_settles_its_encoding(encoding, write, runs):
    text = "model,correct,confidence,note\n" + f"a,1,90,{'x' * 1000}\n" * 700 + "é,0,80,Ã\n"
    assert list(runs(write("m.csv", text.encode(encoding)))) == ["a/results", "é/results"]


@pytest.mark.parametrize(
    ("model", "encoding"),
    [
        *((name, "cp1252") for name in ("à", "GPT–4", "Llama™", "Größe", "São Paulo", "½")),
        ("Модель", "cp1251"),
        ("Łódź", "cp1250"),
        ("μοντέλο", "cp1253"),
        ("yazılım", "cp1254"),
        ("מודל", "cp1255"),
        ("通义千问", "gbk"),
        ("日本語モデル", "cp932"),
        ("한국어 모델", "cp949"),
    ],
)
def test_a_short_table_in_a_windows_code_page(model, encoding, write, runs):
    path = write("m.csv", CSV.replace(MODEL, model).encode(encoding))
    assert runs(path) == {f"{model}/results": EXPECTED}


@pytest.mark.parametrize("name", SOURCES)
def test_a_named_encoding_applies_to_text_and_leaves_the_rest(name, write, runs):
    content = SOURCES[name]
    if isinstance(content, str):
        content = content.replace("\\u00f1", "ñ").encode("cp850")
    for packed in [content, gzip.compress(content)][: 1 + isinstance(SOURCES[name], str)]:
        found = runs(write(f"{MODEL}.dat", packed), encoding="cp850")
        assert [(key.split("/")[0], rows) for key, rows in found.items()] == [(MODEL, EXPECTED)]


def test_tabs_beat_the_commas_within_cells(write, rows):
    text = "scores\tanswer\n" + "[0.1, 0.2, 0.7]\t2\n[0.6, 0.3, 0.1]\t1\n" * 2
    found = rows(write("m.tsv", text), field={"probabilities": "scores", "label": "answer"})
    assert found == [(1, 0.7), (0, 0.6)] * 2
    assert read_records(write("q.tsv", text))[0] == (
        2,
        {"scores": "[0.1, 0.2, 0.7]", "answer": "2"},
    )


def test_names_in_tables_stay_text(write, runs):
    path = write("m.csv", "model,id,correct,confidence\n007,07,1,90\n007,7,1,90\nNA,1,0,NA\n")
    assert runs(path) == {"007/results": [(1, 0.9), (1, 0.9)], "NA/results": [(0, None)]}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("m.jsonl", JSONL + '\n{"id": 4, "corr', ["m.jsonl:5", "cut off", "--skip-invalid"]),
        ("m.jsonl", "oops\n" + JSONL, ["m.jsonl:1", "oops"]),
        ("m.jsonl", JSONL.encode("cp1252"), ["m.jsonl:1", "UTF-8"]),
        ("m.json", json.dumps(ROWS, indent=1).replace("62.5", "625"), ["m.json:8", "625"]),
        ("m.json", json.dumps(ROWS, indent=1).replace("62.5", "?"), ["m.json:12", "not valid"]),
        ("m.csv", CSV + "m,4\n", ["m.csv:5", "4 cells", "--skip-invalid"]),
        ("m.csv", CSV.replace("62.5", "62,5"), ["m.csv:3", "has 5"]),
        ("m.csv", CSV.replace("False", '"False'), ["m.csv:3", "quote"]),
        ("m.csv", 'note,correct,conf\n"a\nb",1,90\nc,1,900\n', ["m.csv:4", "900"]),
        ("m.csv", "correct,correct,confidence\n1,0,90\n", ["m.csv:1", "two columns"]),
        ("m.jsonl", JSONL + '\n4{"id": 5}', ["m.jsonl:5", "runs into another"]),
        ("m.gz", gzip.compress(JSONL.encode())[:-9], ["m.gz", "cut off"]),
        ("m.xlsx", workbook(S=[[], [], ["correct", "conf"], [1, 900]]), ["m.xlsx:4", "900"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_broken_file_is_refused_with_its_line(name, content, words, write, refusal):
    message = refusal(write(name, content))
    assert [word for word in words if word not in message] == []


def test_skipped_rows_are_counted(write, read, rows):
    path = write("m.jsonl", JSONL + '{"correct": true, "confidence": -1}\n[1]\n{"id"')
    assert rows(path, skip_invalid=True) == EXPECTED
    assert read(path, skip_invalid=True).sources[0].skipped == 3


def test_several_sheets_of_results_need_to_be_told_apart(write, refusal, runs):
    table = [row[1:] for row in TABLE]
    path = write("m.xlsx", workbook(one=table, two=table))
    assert "--field model=sheet" in refusal(path)
    assert runs(path, field={"model": "sheet"}) == {
        "one/results": EXPECTED,
        "two/results": EXPECTED,
    }


def test_a_name_merged_down_a_sheet_belongs_to_each_row(tmp_path, runs):
    frame = pd.DataFrame([*ROWS, *(row | {"model": "b"} for row in ROWS)])
    frame.set_index(["model", "id"]).to_excel(tmp_path / "m.xlsx", startrow=2, startcol=3)
    assert runs(tmp_path / "m.xlsx") == {"b/results": EXPECTED, f"{MODEL}/results": EXPECTED}


def test_narrow_floats_and_missing_values_in_frames(write, rows):
    frame = pd.DataFrame(
        {
            "correct": pd.array([True, pd.NA, False], "boolean"),
            "confidence": np.array([0.7, 0.3, np.nan], np.float32),
        }
    )
    assert rows(frame) == [(1, 0.7), (-1, 0.3), (0, None)]
    assert rows(write("m.parquet", frame.to_parquet())) == rows(frame)


def test_records_are_whole_rows_with_their_lines(write):
    question = {"question": "Is NaN, NaN?", "choices": [1, 2]}
    assert read_records(write("q.jsonl", lines([question]) + "\n" + '{"a": NaN, "b": "NaN"}')) == [
        (1, question),
        (3, {"b": "NaN"}),
    ]
    keyed = write("q.json", json.dumps({"a": question, "b": question}))
    assert read_records(keyed) == [(1, {**question, "id": "a"}), (1, {**question, "id": "b"})]
    table = write("q.csv", "question,answer\nWhich word?,correct\n")
    assert read_records(table) == [(2, {"question": "Which word?", "answer": "correct"})]


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 1000), st.text()), min_size=1, max_size=70),
    st.sampled_from(["jsonl", "json", ",", ";", "\t"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_free_text_never_changes_the_answers(cells, form, encoding):
    rows = [{"note": note, "correct": right, "confidence": n / 1000} for right, n, note in cells]
    if form.startswith("json"):
        text = json.dumps(rows, ensure_ascii=False) if form == "json" else lines(rows)
    else:
        table = [rows[0], *(row.values() for row in rows)]
        csv.writer(stream := io.StringIO(), delimiter=form).writerows(table)
        text = stream.getvalue().replace("\0", "")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m").write_bytes(text.encode(encoding))
        (run,) = read_answers(Path(folder, "m")).runs
    assert run.grade.tolist() == [row["correct"] for row in rows]
    assert run.confidence.tolist() == [row["confidence"] for row in rows]


@pytest.mark.parametrize("name", SOURCES)
def test_damaged_files_end_in_answers_or_a_refusal(name, write):
    dice, content = random.Random(0), SOURCES[name]
    for _ in range(40):
        damaged = bytearray(content.encode() if isinstance(content, str) else content)
        at = dice.randrange(len(damaged))
        damaged[at : at + dice.choice([0, 1, 9, 9999])] = dice.choice(
            [b"", b'"', b"\xff", b"[]", b"\n"]
        )
        with suppress(InputError):
            for run in read_answers(write("damaged", bytes(damaged))).runs:
                assert not ((run.confidence < 0) | (run.confidence > 1)).any()


@pytest.mark.parametrize(
    "odd_reply",
    [
        rb'"\ud83d Confidence: 20%"',
        b'"\xff Confidence: 20%"',
        b'[{"type": "text", "text": "Confidence: 20%"}]',
    ],
)
def test_an_odd_reply_far_into_a_file_is_read_like_the_rest(odd_reply, write, rows):
    usual = json.dumps("Words. " * 700 + "\nConfidence: 90%").encode()
    replies = [*[usual] * 300, odd_reply, *[usual] * 150]
    lines = (b'{"correct": true, "response": %b}\n' % reply for reply in replies)
    expected = [(1, 0.9 if reply is usual else 0.2) for reply in replies]
    assert rows(write("m.jsonl", b"".join(lines))) == expected
