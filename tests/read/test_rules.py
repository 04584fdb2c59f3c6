"""Fields, grades, confidence and repeats."""

import pytest
from xxhash import xxh3_64_intdigest


@pytest.fixture
def columns(write_rows):
    """Write a file from lists of values. Anything else is the same in every row."""

    def columns(name="m.jsonl", **fields):
        size = max(len(values) for values in fields.values() if isinstance(values, list))
        rows = [
            {
                key: values[n] if isinstance(values, list) else values
                for key, values in fields.items()
            }
            for n in range(size)
        ]
        return write_rows(name, rows)

    return columns


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([True, "TRUE", "Yes.", "y", " pass ", "Correct", "C", 1, "1.0"], (1, 0.8)),
        ([False, "false", "No", "n", "INCORRECT", "failed", 0, "0"], (0, 0.8)),
        (["not_attempted", "Abstain"], (0, None)),
    ],
)
def test_grade_words(words, expected, columns, rows):
    assert rows(columns(correct=words, confidence=80)) == [expected] * len(words)


def test_n_beside_c_and_i_is_declined(columns, rows):
    assert rows(columns(correct=["C", "I", "N"], confidence=80)) == [(1, 0.8), (0, 0.8), (0, None)]


def test_unknown_and_partial_grades_need_an_option(columns, refusal, rows):
    letters = columns(grade=["A", "C", "B"], confidence=80)
    assert "m.jsonl:3: grade is 'B'" in refusal(letters, skip_invalid=True)
    meanings = {"a": "correct", "B": "wrong", "C": "ungraded"}
    assert [grade for grade, _ in rows(letters, grade=meanings)] == [1, -1, 0]
    marks = columns(score=[1, 4, 3], confidence=80)
    assert "--pass-mark" in refusal(marks)
    assert [grade for grade, _ in rows(marks, pass_mark=3)] == [0, 1, 1]


def test_match_is_suggested_and_never_assumed(columns, refusal, rows):
    path = columns(guess=[1.0, " b", "", "x"], key=["1", "b", "c", None], confidence=80)
    assert "--match" in refusal(path)
    assert [grade for grade, _ in rows(path, match=("guess", "key"))] == [1, 1, 0, -1]


def test_missing_values_are_filled_only_on_request(columns, rows, read):
    path = columns(correct=[True, None, "NA", "abstain"], confidence=["", None, None, None])
    assert rows(path) == [(1, None), (-1, None), (-1, None), (0, None)]
    assert rows(path, ungraded="wrong", missing_confidence=100) == [(1, 1), *[(0, None)] * 3]
    presumed = read(path, ungraded="wrong").runs[0].presumed_wrong
    assert presumed.tolist() == [False, True, True, False]


def test_absent_questions_count_as_wrong(columns, rows, read, refusal):
    path = columns(id=[1, 1, 2, 2], attempt=[1, 2, 1, 2], correct=[1, 1, 1, None], confidence=None)
    assert [grade for grade, _ in rows(path, questions=3)] == [1, 1, 1, 0, 0, 0]
    assert len(set(read(path, questions=3).runs[0].question)) == 3
    assert "has 2 questions" in refusal(path, questions=1)


@pytest.mark.parametrize(
    ("values", "scale", "expected"),
    [
        ([0, 1, 0.1 + 0.2, 1.0000000000002], None, [0, 1, 0.3, 1]),
        ([1, 100, "62,5"], None, [0.01, 1, 0.625]),
        (["5%", "0.5 %", 0.9, "8/10"], None, [0.05, 0.005, 0.9, 0.8]),
        ([7, "50%"], 10, [0.7, 0.5]),
        ([0.5, 50, 1], "mixed", [0.5, 0.5, 1]),
        ([0.5, 50], 100, [0.005, 0.5]),
    ],
)
def test_scales(values, scale, expected, columns, rows):
    found = rows(columns(correct=True, confidence=values), scale=scale)
    assert [share for _, share in found] == expected


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (0.5, "--scale mixed"),
        *((value, "not a confidence") for value in (-1, 101, "120%", "high", True, [9], 10**400)),
        (float("inf"), "not a confidence"),
    ],
)
def test_a_doubtful_confidence_is_refused_with_its_line(value, words, columns, refusal):
    message = refusal(columns(correct=True, confidence=[80, value]))
    assert "m.jsonl:2: confidence is" in message
    assert words in message


def test_numbers_up_to_ten_need_a_scale(columns, refusal):
    assert "--scale 10" in refusal(columns(correct=True, confidence=[1, 10]))
    two_scales = columns(model=["a", "b"] * 20, correct=True, confidence=[80, 8] * 20)
    assert "m.jsonl:2: confidence is 8, and its run hardly passes 10" in refusal(two_scales)


@pytest.mark.parametrize("start", [{"id": None}, {"result": None}, {"result": "failed " * 99}])
def test_fields_that_first_appear_late_are_found(start, write_rows, runs):
    failures = [start | {"padding": "x" * 500}] * 2500
    last = {"result": {"Is Correct": True, "conf": 0.5}, "model": "late"}
    assert runs(write_rows("m.jsonl", [*failures, last])) == {
        "late/results": [(-1, None)] * 2500 + [(1, 0.5)]
    }


def test_decoys_take_no_role(write_rows, read):
    rows = [
        {
            "correct_answer": "yes",
            "task": f"Add {n} and {n}.",
            "prompt": "Be brief",
            "response": {"id": "r"},
            "grader": {"model": "judge", "verdict": "no"},
            "score": 1,
            "my_confidence": 80,
            "confidence_reason": "A guess",
            "confidence_threshold": 0.5,
        }
        for n in range(20)
    ]
    answers = read(write_rows("m.jsonl", [row | {"llm": llm} for llm in "abc" for row in rows]))
    assert [run.name for run in answers.runs] == [(llm, "results", None) for llm in "abc"]
    (source,) = answers.sources
    assert source.fields == {
        "correct": "grader.verdict",
        "confidence": "my_confidence",
        "model": "llm",
    }
    assert "not score" in " ".join(source.notes)


def test_success_may_only_mean_that_the_call_worked(columns, refusal, rows):
    for scores in ([1, 0], [0.9, 0.1]):
        assert "--field correct=score" in refusal(columns(success=True, score=scores, conf=80))
    assert rows(columns(success=[True, False], score=[1, 0], conf=80)) == [(1, 0.8), (0, 0.8)]
    assert "no row has a grade" in refusal(columns(correct=None, success=[True], conf=80))


def test_joined_files_may_spell_a_field_in_two_ways(write_rows, runs):
    rows = [
        {"model": "a", "correct": True, "conf": 80},
        {"Model": "b", "is_correct": 0, "Conf": 70},
    ]
    assert runs(write_rows("m.jsonl", rows)) == {"a/results": [(1, 0.8)], "b/results": [(0, 0.7)]}


def test_only_graded_rows_without_a_variant_are_a_run_of_their_own(columns, runs):
    variants = [None, "terse"]
    assert list(runs(columns(variant=variants, correct=[None, True]))) == ["m/results/terse"]
    assert len(runs(columns(variant=variants, score={"value": 1}))) == 2


def test_several_confidences_make_variants_of_the_same_rows(columns, read, refusal):
    path = columns(correct=[True, False], said_confidence=[90, 80], token_confidence=[0.5, 0.4])
    assert len(read(path).runs) == 2
    said, token = read(path, field={"confidence": ["said_confidence", "token_confidence"]}).runs
    assert (said.name.variant, token.name.variant) == ("said_confidence", "token_confidence")
    assert (said.confidence.tolist(), token.confidence.tolist()) == ([0.9, 0.8], [0.5, 0.4])
    assert said.question.tolist() == token.question.tolist()
    assert not said.has_ids
    assert "Did you mean 'said_confidence'" in refusal(path, field={"confidence": "sad_confidence"})


@pytest.mark.parametrize("ids", [[1, 20], [1.0, 20.0], ["1", "20"], [" 1", "20.0"]])
def test_a_key_is_the_hash_of_the_ids_text(ids, columns, read):
    (run,) = read(columns(id=ids, correct=True)).runs
    assert run.question.tolist() == [xxh3_64_intdigest(b"1"), xxh3_64_intdigest(b"20")]
    assert run.has_ids


def test_rows_without_ids_are_never_repeats_or_pairs(columns, read):
    first, second = read(
        [columns(name, correct=[True, True]) for name in ("a.jsonl", "b.jsonl")]
    ).runs
    assert len({*first.question, *second.question}) == 4


def test_a_resumed_run_counts_each_question_once(columns, rows, read):
    path = columns(id=[1, 2, 1, 2, 2], correct=[None, 0, 1, 0, None], conf=[None, 70, 90, 70, None])
    assert rows(path) == [(1, 0.9), (0, 0.7)]
    assert (read(path).sources[0].rows, read(path).sources[0].repeated) == (2, 3)


def test_repeats_that_disagree_name_both_places(columns, tmp_path, refusal, rows):
    columns("a.jsonl", model="m", id=[1, 2], correct=True, confidence=80)
    columns("b.jsonl", model="m", id=[2], correct=False, confidence=80)
    message = refusal(tmp_path)
    assert "b.jsonl:1: question 2 is wrong at 80%, but right at 80% in" in message
    assert "a.jsonl:2" in message
    assert rows(tmp_path, duplicates="last") == [(1, 0.8), (0, 0.8)]
    assert rows(tmp_path, duplicates="attempts") == [(1, 0.8), (1, 0.8), (0, 0.8)]


def test_names_are_made_harmless_and_stray_spellings_joined(columns, runs):
    names = ["\x1b[31mred\x1b[0m\0", "red ", "red", "RED", "a\nb\ud83d", "e\u0301", "é"]
    found = runs(columns(model=names, correct=True))
    assert {name: len(rows) for name, rows in found.items()} == {
        "red/results": 4,
        "a b\ufffd/results": 1,
        "é/results": 2,
    }


def test_slices(columns, tmp_path, read, refusal):
    columns("a.jsonl", correct=True, meta=[{"topic": "law"}, {"topic": "art"}, None])
    columns("b.jsonl", correct=True, question=[f"Add {n}" for n in range(20)])
    first, second = (run.slices["topic"] for run in read(tmp_path, by=["topic"]).runs)
    assert [first.values[code] for code in first.codes] == ["law", "art", "(none)"]
    assert second.values == ("(none)",)
    assert "Did you mean 'meta.topic'" in refusal(tmp_path, by=["topik"])
    assert "look like questions" in refusal(tmp_path, by=["question"])


@pytest.mark.parametrize("id_field", ["id", "number"])
def test_examples_do_not_depend_on_row_order(id_field, write_rows, read):
    rows = [
        {id_field: n, "correct": n == 0, "conf": conf, "question": f"Q{n}", "response": "x" * 999}
        for n, conf in enumerate([100, 95, 90, 90, 90, 20])
    ]
    forward, backward = (
        read(write_rows("m.jsonl", each), examples=2).runs[0].examples
        for each in (rows, rows[::-1])
    )
    assert forward == backward
    assert [example.confidence for example in forward] == [0.95, 0.9]
    assert (forward[0].question, len(forward[0].answer)) == ("Q1", 500)
    assert read(write_rows("m.jsonl", rows)).runs[0].examples == ()
