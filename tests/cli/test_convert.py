import json

import pytest

from calibreport.api.converting import convert_files
from calibreport.read.load import read_answers
from calibreport.read.mapping.options import ReadOptions

SECRET = "What is the secret word"
ROW = {"id": "q1", "correct": True, "confidence": 80}


def contents(answers):
    return [
        [run.name, run.has_ids, run.grade.tobytes(), run.question.tobytes()]
        + [str(array) for array in (run.confidence, run.recorded_confidence, run.presumed_wrong)]
        for run in answers.runs
    ]


def judged(number, reply, stored):
    return {"id": number, "response": reply, "judge": {"correct": "no", "confidence": stored}}


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([judged(1, SECRET, 100), judged(2, "Confidence: 70%", 70), {"id": 3}], {"questions": 5}),
        ([ROW | {"id": SECRET}, ROW | {"id": "007", "correct": "abstain"}], {}),
        ([ROW | {"epoch": 0}, ROW | {"epoch": "second"}, ROW], {}),
        ([ROW, ROW, ROW | {"correct": False}], {"duplicates": "attempts"}),
        ([ROW | {"confidence": 5}], {"scale": 100}),
        ([{"correct": True, "a": 0.5, "b": 70}] * 2, {"field": {"confidence": ["a", "b"]}}),
        ([ROW | {"model": name} for name in ("../../x", "X", "x", "a/b", "a_b", "con")], {}),
    ],
)
def test_the_output_reads_as_its_source_and_holds_no_text(rows, options, write_rows, tmp_path):
    source, options = write_rows("in/m.jsonl", rows), ReadOptions.from_keywords(**options)
    written = convert_files(source, tmp_path / "out", options)
    assert contents(read_answers(tmp_path / "out")) == contents(read_answers(source, options))
    assert {path.resolve().parent.parent for path in written} == {tmp_path / "out"}
    assert not any("secret" in path.read_text() for path in written)


def test_only_named_fields_are_kept(cli, write_rows, tmp_path):
    source = write_rows("m.jsonl", [ROW | {"answer": "4", "meta": {"topic": "law"}}])
    result = cli("convert", source, "-o", tmp_path / "out", "--keep", "topic")
    assert result.stdout == f"{tmp_path / 'out/results/m.jsonl'}\n"
    assert json.loads((tmp_path / "out/results/m.jsonl").read_text()) == {
        **{"model": "m", "benchmark": "results", "id": "q1"},
        **{"correct": True, "confidence": 0.8, "topic": "law"},
    }
    result = cli("convert", source, "-o", tmp_path / "other", "--keep", "topik")
    assert (result.exit_code, (tmp_path / "other").exists()) == (2, False)


def test_it_replaces_only_what_it_wrote(cli, write_rows, tmp_path):
    source, output = write_rows("m.jsonl", [ROW]), tmp_path / "out/results/m.jsonl"
    for _ in range(2):
        assert cli("convert", source, "-o", tmp_path / "out").exit_code == 0
    assert "one of the inputs" in cli("convert", tmp_path / "out", "-o", tmp_path / "out").stderr
    output.write_text("edited")
    assert cli("convert", source, "-o", tmp_path / "out").exit_code == 2
    assert output.read_text() == "edited"
