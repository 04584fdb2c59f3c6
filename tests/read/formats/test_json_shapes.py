"""Where the rows lie in a JSON document, and the ways in which it may spell a table."""

import json
import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.errors import InputError
from calibreport.read.load import read_answers
from tests.read.mapping.offers import offers_in


def answers(seed, size=24):
    dice = random.Random(seed)
    stated = [dice.randint(50, 99) / 100 for _ in range(size)]
    return [(int(dice.random() < each), each) for each in stated]


def as_rows(pairs):
    return [{"correct": bool(right), "confidence": stated} for right, stated in pairs]


def with_ids(pairs):
    return [{"id": f"q{n}", **row} for n, row in enumerate(as_rows(pairs))]


def as_keyed(pairs):
    return {f"q{n}": row for n, row in enumerate(as_rows(pairs))}


def as_lists(pairs, grade="correct", confidence="confidences"):
    return {confidence: [stated for _, stated in pairs], grade: [right for right, _ in pairs]}


A, B = answers(1), answers(2)
BINS = [{"confidence": n / 40, "accuracy": n / 50, "count": n} for n in range(40)]
FORMS = [
    as_rows,
    with_ids,
    as_keyed,
    as_lists,
    lambda pairs: {"accuracy": 0.7, "ece": 0.1, "bins": BINS, "results": with_ids(pairs)},
    lambda pairs: {"ece": 0.1, "edges": [0, 0.5, 1], **as_lists(pairs)},
]


@pytest.fixture
def saved(write):
    return lambda document, name="m.json": write(name, json.dumps(document))


@pytest.fixture
def offered(refusal, runs):
    """What each set of options that a refusal offers gives, where it is accepted."""

    def offered(path):
        for words in offers_in(refusal(path)):
            options = {}
            for flag, value in zip(words[::2], words[1::2], strict=False):
                options.setdefault(flag[2:].replace("-", "_"), []).append(value)
            options = {k: v if k in ("field", "where") else v[0] for k, v in options.items()}
            try:
                yield runs(path, **options)
            except InputError:
                continue

    return offered


@pytest.mark.parametrize("form", FORMS)
def test_one_set_is_found_in_a_wrapper(form, saved, runs):
    assert runs(saved(form(A))) == {"m/results": A}
    settings = {f"setting{n}": [n] for n in range(50)}
    assert runs(saved({"model": "a", **settings, "out": form(A)})) == {"a/results": A}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("count", [2, 45])
def test_a_set_for_each_model(form, count, saved, offered):
    sets = {f"model{n}": answers(n, 50) for n in range(count)}
    path = saved({name: form(pairs) for name, pairs in sets.items()})
    assert {f"{name}/results": pairs for name, pairs in sets.items()} in offered(path)


@pytest.mark.parametrize("form", FORMS[:4])
def test_two_levels_of_sets(form, saved, offered):
    path = saved({"all": {"a": {"x": form(A), "y": form(B)}, "b": {"x": form(B)}}})
    assert {"a/x": A, "a/y": B, "b/x": B} in offered(path)


def test_splits_are_chosen_or_pooled_only_on_request(saved, offered):
    rows = [{"model": "a", **row} for row in with_ids(A + B)]
    found = list(offered(saved({"dev": rows[:24], "test": rows[24:]})))
    assert {"a/results": B} in found
    assert {"a/results": A + B} in found


@pytest.mark.parametrize("count", [3, 60])
def test_attempts_under_each_question(count, saved, read, refusal):
    path = saved({f"q{n}": as_rows(answers(n, 4)) for n in range(count)})
    assert "--field id=section --duplicates attempts" in refusal(path)
    (run,) = read(path, field={"id": "section"}, duplicates="attempts").runs
    assert (len(run.grade), len(set(run.question))) == (4 * count, count)


def test_a_set_with_no_confidences_or_only_failures_is_kept(saved, runs):
    path = saved({"a": as_rows(A), "b": [{"correct": True}]})
    assert runs(path, field={"model": "section"}) == {"a/results": A, "b/results": [(1, None)]}
    path = saved({f"q{n}": as_rows([pair]) for n, pair in enumerate(A + B)} | {"z": [{"error": 1}]})
    assert runs(path, field={"id": "section"}) == {"m/results": [*A, *B, (-1, None)]}


@pytest.mark.parametrize("form", FORMS[:4])
def test_sets_that_name_their_own_runs_need_no_option(form, saved, runs):
    wrappers = [{"model": "a", "out": form(A)}, {"model": "b", "out": form(B)}]
    assert runs(saved(wrappers)) == {"a/results": A, "b/results": B}
    assert runs(saved(dict(zip("xy", wrappers, strict=True)))) == {"a/results": A, "b/results": B}


@pytest.mark.parametrize("form", [with_ids, as_lists])
def test_a_line_for_each_model(form, write, runs):
    lines = [json.dumps({"model": name, "out": form(own)}) for name, own in [("a", A), ("b", B)]]
    assert runs(write("m.jsonl", "\n".join(lines))) == {"a/results": A, "b/results": B}


def test_rows_keep_their_own_section(saved, runs):
    rows = [{"section": "algebra", **row} for row in as_rows(A)]
    found = runs(saved({"a": rows, "b": rows}), field={"model": "outer_section"})
    assert found == {"a/results": A, "b/results": A}


def test_lists_under_names_that_say_nothing(saved, offered):
    assert {"m/results": A} in offered(saved({"n": 24, **as_lists(A, "hit", "sureness")}))
    both = {"a": as_lists(A, "hit", "sureness"), "b": as_lists(B, "hit", "sureness")}
    assert {"a/results": A, "b/results": B} in offered(saved(both))


def test_lists_that_models_share(saved, runs):
    sets = {f"m{n}": answers(n, 50) for n in range(45)}
    path = saved({"id": list(range(50)), **{name: as_lists(own) for name, own in sets.items()}})
    assert runs(path) == {f"{name}/results": own for name, own in sets.items()}


def test_more_sets_than_rows_in_each_are_sets_on_request(saved, runs):
    sets = {f"m{n}": answers(n) for n in range(45)}
    path = saved({name: as_lists(own) for name, own in sets.items()})
    assert runs(path, field={"model": "section"}) == {f"{k}/results": v for k, v in sets.items()}


def test_figures_by_topic_do_not_hide_the_rows(saved, runs):
    figures = {"correct": {"law": 7, "art": 9}, "confidence": {"law": 0.8, "art": 0.7}}
    assert runs(saved({**figures, "results": as_rows(A)})) == {"m/results": A}


def test_lists_of_unequal_length_are_refused(saved, refusal):
    path = saved({"correct": [1, 0, 1], "confidence": [0.9, 0.8]})
    assert "correct has 3, confidence has 2" in refusal(path)


def test_a_row_with_lists_stays_a_row(saved, runs):
    assert runs(saved([{"result": row, "steps": with_ids(B)} for row in as_rows(A)])) == {
        "m/results": A
    }
    extra = {"tokens": list("abababab" * 9), "token_confidence": [0.5] * 72}
    assert runs(saved(as_rows(A)[0] | extra)) == {"m/results": A[:1]}
    assert runs(saved({k: row | extra for k, row in as_keyed(A).items()})) == {"m/results": A}
    assert runs(saved([row | {"steps": with_ids(B)} for row in as_rows(A)])) == {"m/results": A}


@pytest.mark.parametrize(
    "other",
    [
        {"ece": 0.1, "prob_true": [0.1, 0.4, 0.9], "prob_pred": [0.2, 0.5, 0.8]},
        {"bin_confidence": [0.2, 0.5, 0.8], "bin_accuracy": [0, 0.5, 1], "bin_count": [0, 4, 4]},
        {"accuracy": 0.8, "confusion": [[5, 1], [0, 3]]},
        {"a": BINS, "b": BINS},
        {"train": [{"question": "Why?"}], "test": [{"question": "How?"}]},
        {"betas": [0.9, 0.99], "size": [224, 224]},
    ],
)
def test_curves_totals_and_settings_beside_the_results_are_passed_over(other, saved, runs):
    saved(other, "other.json")
    assert runs(saved(as_rows(A)).parent) == {"m/results": A}


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_what_pandas_writes(orient, write, rows):
    assert rows(write("m.json", pd.DataFrame(with_ids(A)).to_json(orient=orient))) == A


def test_rows_as_lists_under_a_header(saved, rows):
    assert rows(saved([["correct", "confidence"], *A])) == A


@pytest.mark.parametrize("name", ["m.json", "m.csv"])
def test_columns_with_no_header_are_numbered(name, write, refusal, offered):
    text = json.dumps(A) if name == "m.json" else "".join(f"{a},{b}\n" for a, b in A)
    assert "no header" in refusal(write(name, text))
    assert {"m/results": A} in offered(write(name, text))


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_label_for_each_id_is_joined_under_its_files_name(wrapped, saved, rows):
    gold = {f"q{n}": "AB"[right] for n, (right, _) in enumerate(A)}
    partner = saved({"gold": gold} if wrapped else gold, "key.json" if wrapped else "gold.json")
    path = saved([{"id": f"q{n}", "pred": "B", "conf": stated} for n, (_, stated) in enumerate(A)])
    assert rows(path, join=partner, match=("pred", "gold")) == A


KEYS = st.sampled_from(["correct", "confidence", "id", "model", "columns", "data", "0", "1", ""])
VALUES = st.sampled_from([None, True, 0, 1, 0.5, "a", "correct"])


@given(st.recursive(VALUES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_any_document_ends_in_answers_or_a_refusal(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(document))
    try:
        assert read_answers(path).runs
    except InputError as error:
        assert "any.json" in str(error)  # noqa: PT017


def test_a_document_that_stops_anywhere_is_called_cut_off(write, refusal):
    rows = [{"correct": flag, "note": 'é "x" \\', "confidence": 1.5e-07} for flag in (False, None)]
    whole = json.dumps({"rows": rows}, indent=1)
    for size in range(20, len(whole), 3):
        line = whole[:size].rstrip().count("\n") + 1
        assert f"m.json:{line}: the JSON is cut off" in refusal(write("m.json", whole[:size]))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('[\n{"correct": NaN},\n{"correct": true,}\n]', "m.json:3"),
        ('{\n"correct": true\n}\n{\n"correct": False\n}', "m.json:5"),
        ('[\n{"correct": true}\n]\n\ndone', "m.json:5"),
    ],
)
def test_damage_is_placed_on_its_line(text, place, write, refusal):
    assert f"{place}: this is not valid JSON" in refusal(write("m.json", text))
