import json
import re
import shutil
import subprocess
import sys

import pytest

import calibreport
from calibreport.answers import Wants
from calibreport.read.load import read_answers
from calibreport.read.mapping.options import ReadOptions
from tests.killing import killed_at_each_step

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
    source = write_rows("in/m.jsonl", rows)
    written = calibreport.convert(source, tmp_path / "out", **options)
    options = ReadOptions.from_keywords(**options)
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


def rows_of(ids, **fields):
    return [ROW | {"id": each} | fields for each in ids]


def without_ids(*confidences):
    return [{"correct": True, "confidence": each} for each in confidences]


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("old", "new", "loss"),
    [
        (rows_of(range(100)), rows_of(range(10)), "90 of its 100 questions"),
        (rows_of("ab"), rows_of("bcde"), "1 of its 2 questions"),
        (rows_of("ab"), without_ids(80, 80), "2 of its 2 questions"),
        (rows_of("ab"), rows_of("ac") + rows_of("b", correct=None), "the grades of 1 answer"),
        (rows_of("ab"), rows_of("a") + rows_of("b", correct="presumed_wrong"), "the grades"),
        (rows_of("ab"), rows_of("a") + rows_of("b", confidence=None), "the confidences of 1"),
        (rows_of("a", attempt=1) + rows_of("a", attempt=2), rows_of("a"), "1 attempt"),
        (rows_of("ab", attempt=0), rows_of("ab", attempt=1), "2 attempts"),
        (rows_of("ab"), rows_of("ab", attempt=2), "2 attempts"),
        (without_ids(80, 80), without_ids(80), "1 answer with no id"),
        (without_ids(80, 70), without_ids(60, 50, 40), "2 answers with no id"),
    ],
)
def test_a_run_is_replaced_with_less_only_by_force(cli, write_rows, tmp_path, old, new, loss):
    folder = tmp_path / "out"
    cli("convert", write_rows("m.jsonl", old), "-o", folder)
    before, sources = files(folder), [write_rows("m.jsonl", new), write_rows("n.jsonl", new)]
    refused = cli("convert", *sources, "-o", folder)
    assert (refused.exit_code, files(folder)) == (2, before)
    assert f"m.jsonl would lose {loss}" in refused.stderr
    assert cli("convert", *sources, "-o", folder, "--force").exit_code == 0
    assert contents(read_answers(folder)) == contents(read_answers(sources))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rows_of([1, 2]), rows_of(["3", "2", "1"], correct=False, confidence=20)),
        (rows_of("a") + rows_of("b", correct=None), rows_of("ab")),
        (rows_of("ab"), rows_of("a") + rows_of("b", correct="abstain")),
        (rows_of("a"), rows_of("a", attempt=0) + rows_of("a", attempt=1)),
        (rows_of("a"), rows_of("a", attempt=1) + rows_of("a", attempt=2)),
        (without_ids(80, 70), without_ids(80, 70, 60)),
        (without_ids(80, 80), rows_of("ab")),
    ],
)
def test_new_answers_to_all_the_old_questions_replace_them(write_rows, tmp_path, old, new):
    for rows in old, new:
        calibreport.convert(source := write_rows("m.jsonl", rows), tmp_path / "out")
    assert contents(read_answers(tmp_path / "out")) == contents(read_answers(source))


@pytest.mark.parametrize("field", ["topic", "response"])
def test_a_kept_field_is_not_dropped_unasked(write_rows, tmp_path, field):
    source = write_rows("m.jsonl", [ROW | {field: "law"}])
    calibreport.convert(source, tmp_path / "out", keep=field)
    with pytest.raises(calibreport.InputError, match=f"--keep gave it: {field}"):
        calibreport.convert(source, tmp_path / "out")


@pytest.mark.parametrize("force", [False, True])
def test_runs_with_like_names_keep_their_own_files(write_rows, tmp_path, force):
    runs = [{"model": name} for name in ("org/m", "org_m", "Org/M", "org_m--v")]
    runs += [{"model": "org/m", "variant": "v"}, {"model": "org/m", "benchmark": "Results"}]

    def convert(run):
        source = write_rows("in.jsonl", [ROW | run])
        return calibreport.convert(source, tmp_path / "out", force=force)[0]

    paths = list(map(convert, runs))
    assert len({str(path).lower() for path in paths}) == len(runs)
    paths[0].unlink()
    assert list(map(convert, reversed(runs))) == paths[::-1]
    assert len(read_answers(tmp_path / "out").runs) == len(runs)


@pytest.mark.parametrize(
    "field",
    [
        *("response", "output", "Grade", "is_correct", "score", "conf", "own_confidence"),
        *("epoch", "condition", "task", "qid", "llm", "model_answer", "question", "kept"),
    ],
)
@pytest.mark.parametrize("value", ["Confidence: 90%", 1, [0.5]])
def test_a_kept_field_changes_no_figure(write_rows, tmp_path, field, value):
    rows = [{"n": n, "hit": n % 2 or None, "belief": None, field: value} for n in range(4)]
    roles = {"correct": "hit", "confidence": "belief", "id": "n", "response": "belief"}
    names = {"model": "m", "benchmark": "b", "attempt": 1}
    options = {"field": roles | {"variant": "belief"}, "set": names}
    source = write_rows("m.jsonl", rows)
    calibreport.convert(source, tmp_path / "plain", **options)
    calibreport.convert(source, tmp_path / "more", keep=field, **options)
    assert contents(read_answers(tmp_path / "more")) == contents(read_answers(tmp_path / "plain"))
    (run,) = read_answers(tmp_path / "more", wants=Wants([field])).runs
    assert run.slices[field].values == (str(value),)


def test_fields_that_would_pass_for_a_harness_are_refused(write_rows, tmp_path):
    source = tmp_path / "m.csv"
    source.write_text("id,correct,confidence,doc_id,filtered_resps\na,1,80,1,x\nb,0,70,2,y\n")
    with pytest.raises(calibreport.InputError, match="would not be read as its source"):
        calibreport.convert(source, tmp_path / "out", keep=["doc_id", "filtered_resps"])
    assert not (tmp_path / "out").exists()


def test_conversions_at_once_all_arrive(write_rows, tmp_path):
    models = ["org/m", "org_m", "Org/m", "other"]
    sources = [write_rows(f"{n}.jsonl", rows_of(range(500), model=m)) for n, m in enumerate(models)]
    command = [sys.executable, "-m", "calibreport", "convert", "-o", tmp_path / "out"]
    processes = [subprocess.Popen([*command, source]) for source in sources]
    assert [process.wait() for process in processes] == [0] * 4
    assert contents(read_answers(tmp_path / "out")) == contents(read_answers(sources))
    manifest, results = sorted((tmp_path / "out").iterdir())
    assert len(json.loads(manifest.read_text())["files"]) == len(list(results.iterdir())) == 4


def test_a_kill_at_any_point_leaves_every_run_whole(write_rows, tmp_path):
    old, new, newest = (
        write_rows(f"{n}.jsonl", rows_of(range(n), model="a") + rows_of(range(n), model="b"))
        for n in (2, 3, 4)
    )
    folder = tmp_path / "out"
    calibreport.convert(old, tmp_path / "old")
    calibreport.convert(newest, tmp_path / "newest")

    def prepare():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(tmp_path / "old", folder)

    code = f"import calibreport; calibreport.convert({str(new)!r}, {str(folder)!r})"
    for _ in killed_at_each_step(code, prepare):
        assert [len(run.grade) in (2, 3) for run in read_answers(folder).runs] == [True, True]
        calibreport.convert(newest, folder)
        assert files(folder) == files(tmp_path / "newest")


def test_runs_whose_paths_end_alike_do_not_replace_each_other(cli, write_rows, tmp_path):
    def convert(model):
        source = write_rows("m.jsonl", [ROW | {"model": model}])
        return cli("convert", source, "-o", tmp_path / "out")

    assert convert("/a/x/final").exit_code == 0
    assert "holds another run" in convert("/b/x/final").stderr
    assert convert("/a/x/final").exit_code == 0


def test_ids_that_are_paths_are_hashed(write_rows, tmp_path):
    source = write_rows("m.jsonl", [ROW | {"id": "/home/me/q1.png"}, ROW | {"id": 7}])
    (path,) = calibreport.convert(source, tmp_path / "out")
    assert re.findall(r'"id":(.)', path.read_text()) == ['"', "7"]
    assert "home" not in path.read_text()
