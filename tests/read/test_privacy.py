import pytest

from calibreport.errors import InputError
from calibreport.read.runs.privacy import public_names

ANSWER = {"correct": True, "confidence": 80}


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["/home/me/ckpt-900"], ["ckpt-900"]),
        (["hf//home/me/model/", r"C:\Users\me\other"], ["model", "other"]),
        (["/home/me/a/last", "/home/me/b/last"], ["a/last", "b/last"]),
        (["/home/me/gpt", "gpt"], ["me/gpt", "gpt"]),
        (["file:///home/me/provider.py"], ["provider.py"]),
        (["https://me:pw@api.example/v1?key=SECRET"], ["api.example/v1"]),
        (
            ["openai/gpt-4.1:free", "hf/org/name", "a:b/c"],
            ["openai/gpt-4.1:free", "hf/org/name", "a:b/c"],
        ),
    ],
)
def test_paths_and_urls_are_cut_down(read, write_rows, names, shown):
    answers = read(write_rows("in.jsonl", [ANSWER | {"model": name} for name in names]))
    assert {run.name.model for run in answers.runs} == set(shown)


def test_urls_that_differ_only_in_their_secrets_stay_apart():
    shown = public_names(f"https://api.example/v1?key=SECRET{n}" for n in range(2)).values()
    assert len(set(shown)) == 2
    assert "SECRET" not in "".join(shown)


@pytest.mark.parametrize("text", ["Name the codeword of project {}.", "codeword {}"])
@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(("questions", "repeat"), [(20, "attempt"), (15, "model"), (12, None)])
def test_questions_in_task_never_name_a_benchmark(
    read, write_rows, text, has_ids, questions, repeat
):
    rows = [
        ANSWER
        | {"task": text.format(n)}
        | ({"id": n} if has_ids else {})
        | ({repeat: k} if repeat else {})
        for k in range(3 if repeat else 1)
        for n in range(questions)
    ]
    options = {"field": {"id": "task"}} if repeat == "attempt" and not has_ids else {}
    assert {run.name.benchmark for run in read(write_rows("m.jsonl", rows), **options).runs} == {
        "results"
    }


def test_many_small_tasks_are_still_benchmarks(read, write_rows):
    rows = [ANSWER | {"task": f"subject_{t}", "id": n} for t in range(30) for n in range(4)]
    assert len(read(write_rows("m.jsonl", rows)).runs) == 30


@pytest.mark.parametrize(
    "extra",
    [{"rubric": {"Mentions SECRET. Twice": {"passed": True}}}, {"top": {"SECRET": {"prob": 0.5}}}],
)
def test_keys_that_are_data_stay_out_of_the_account(read, write_rows, extra):
    (source,) = read(write_rows("m.jsonl", [ANSWER | extra])).sources
    assert "was used and not" in source.notes[0]
    assert "SECRET" not in repr(source)


def test_attempts_with_no_question_id_are_refused_but_retry_counts_are_not(read, write_rows):
    rounds = write_rows(
        "a.jsonl", [ANSWER | {"problem": n, "epoch": k} for n in range(10) for k in range(3)]
    )
    with pytest.raises(InputError, match="--field id=NAME"):
        read(rounds)
    assert len(set(read(rounds, field={"id": "problem"}).runs[0].question)) == 10
    assert len(set(read(rounds, set={"attempt": 1}).runs[0].question)) == 30
    retries = write_rows(
        "b.jsonl", [ANSWER | {"id": n, "attempt": 1 + (n % 5 == 0)} for n in range(50)]
    )
    assert len(read(retries).runs[0].grade) == 50
