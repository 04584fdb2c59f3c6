import pytest

from calibreport.elicit.questions import read_questions
from calibreport.errors import InputError


@pytest.fixture
def read(write_rows):
    return lambda rows, style=None: read_questions(write_rows("q.jsonl", rows), [], style)


def with_keys(choices, *keys):
    return [{"question": "?", "choices": choices, "answer": key} for key in keys]


@pytest.mark.parametrize(
    ("choices", "keys"),
    [
        (["x", "y", "z"], ["A", "(c)"]),
        (["x", "y", "z"], ["x", "Z"]),
        (["x", "y", "z"], [0, 2]),
        (["x", "y", "z"], ["1", "3"]),
        ([10, 20, 30], [10, 30]),
        ({"B": "y", "A": "x", "C": "z"}, ["A", "C"]),
    ],
)
def test_a_key_may_be_a_letter_a_text_or_a_number(read, choices, keys):
    assert [question.key for question in read(with_keys(choices, *keys))] == ["A", "C"]


@pytest.mark.parametrize(
    ("choices", "key", "styles"),
    [
        (["x", "y", "z"], 1, {"from-0": "B", "from-1": "A"}),
        (["B", "A"], "A", {"letter": "A", "text": "B"}),
        ([5, 0], 0, {"text": "B", "from-0": "A"}),
    ],
)
def test_an_ambiguous_key_is_refused_until_its_style_is_given(read, choices, key, styles):
    with pytest.raises(InputError, match=f"q.jsonl:1: .* --key-style {' or '.join(styles)}"):
        read(with_keys(choices, key))
    assert {style: read(with_keys(choices, key), style)[0].key for style in styles} == styles


def test_made_up_ids_are_distinct_and_survive_reordering(read):
    rows = [{"question": text, "answer": 0} for text in ["a?", "b?", "b?"]]
    ids = [question.id for question in read(rows)]
    assert len(set(ids)) == 3
    assert read(rows[::-1])[-1].id == ids[0]


def test_a_table_is_read_whatever_the_case_of_its_headings(tmp_path):
    path = tmp_path / "q.csv"
    path.write_text(
        'Question ID,Question,Answer,Choices\n007,Why?,b,"[""x"", ""y""]"\n8,How?,NA,\n'
    )
    assert [(q.id, q.text, q.key, q.choices) for q in read_questions(path, [], None)] == [
        ("007", "Why?", "B", ["x", "y"]),
        ("8", "How?", "NA", []),
    ]


@pytest.mark.parametrize(
    ("fields", "choices"),
    [
        ({"A": 0, "B": 1, "answer": "B"}, ["0", "1"]),
        ({"option_a": "x", "option_b": "y", "answer": "y"}, ["x", "y"]),
        ({"options": ["x", "y"], "answer": "y"}, ["x", "y"]),
        ({"a": 2, "b": 3, "answer": 5}, []),
    ],
)
def test_choices_may_have_a_field_each(read, fields, choices):
    assert read([{"question": "?", **fields}])[0].choices == choices


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"prompt": "?", "answer": "x"}, "`question` is missing or empty"),
        ({"question": "?", "answer": " "}, "`answer` is missing or empty"),
        ({"question": "?", "answer": ["x", "y"]}, "`answer` must be a single text"),
        ({"id": "first", "question": "?", "answer": "x"}, "this id was used before"),
        ({"question": "?", "answer": "A", "choices": "x or y"}, "`choices` must be a list"),
        ({"question": "?", "answer": "A", "choices": ["x", ""]}, "`choices` must be a list"),
        ({"question": "?", "answer": "C", "choices": ["x", "y"]}, "the answer 'C' does not pick"),
        ({"question": "?", "answer": "x", "image": "a.png"}, "this question has an image"),
    ],
)
def test_a_faulty_row_is_named(read, second, message):
    with pytest.raises(InputError, match=f"q.jsonl:2: {message}"):
        read([{"id": "first", "question": "?", "answer": "x"}, second])
