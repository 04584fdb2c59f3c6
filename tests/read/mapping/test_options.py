"""--join, --where, --rename and --encoding, on the command line and in calibreport.toml."""

import pytest


@pytest.fixture
def labelled(table):
    table("labels.csv", id=[3, 1, 2], truth=["c", "a", "x"], topic=["law", "art", "art"])
    return table(id=[1, 2, 4], guess=["a", "b", "d"], confidence=[90, 60, 70])


def test_join_gives_fields_for_any_role_and_for_slices(labelled, tmp_path, read, rows):
    options = {"join": tmp_path / "labels.csv", "match": ("guess", "truth")}
    assert rows(tmp_path, **options) == [(1, 0.9), (0, 0.6), (-1, 0.7)]
    assert rows(labelled, where="topic=art", **options) == [(1, 0.9), (0, 0.6)]
    answers = read(tmp_path, by=["topic"], **options)
    assert answers.runs[0].slices["topic"].values == ("(none)", "art")
    assert answers.passed_over == {"labels.csv": "joined to the results"}


def test_a_refusal_offers_the_join(labelled, tmp_path, refusal):
    assert "labels.csv --match guess truth" in refusal(tmp_path)


def test_ids_that_start_afresh_are_joined_within_their_benchmark(table, runs):
    grades = table("g.csv", id=1, dataset=["x", "y"], correct=[1, 0])
    found = runs(table(id=1, dataset=["y", "x"], confidence=[60, 90]), join=grades)
    assert found == {"m/x": [(1, 0.9)], "m/y": [(0, 0.6)]}


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"id": [8, 9], "correct": 1}, "none of its ids"),
        ({"id": [1, 1], "correct": [1, 0]}, "two values of correct"),
        ({"id": [2, 1], "correct": [1, "perhaps"]}, "g.csv:3: correct is 'perhaps'"),
        ({"slug": [1, 2], "correct": 1}, "needs a question id"),
    ],
)
def test_a_join_that_cannot_be_right_is_refused(columns, words, table, refusal):
    assert words in refusal(table(id=[1, 2], confidence=80), join=table("g.csv", **columns))


def test_a_settings_file_joins_only_files_in_its_own_folder(labelled, write, rows, refusal):
    write("calibreport.toml", 'join = "labels.csv"\nmatch = ["guess", "truth"]')
    assert len(rows(labelled)) == 3
    write("calibreport.toml", 'join = "../labels.csv"')
    assert "outside this file's folder" in refusal(labelled)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("split=Test", [10, 20]),
        (["split=test", "split=dev"], [10, 20, 30]),
        (["split!=bad", "split!=dev"], [10, 20]),
        (["split!=bad", "model=o3"], [10, 30]),
        ({"split": ["dev"]}, [30]),
    ],
)
def test_where_leaves_rows_out_before_they_are_judged(where, kept, table, runs):
    path = table(
        llm=["o3", "o1", "o3", "o3"],
        split=["test", "test", "dev", "bad"],
        correct=[1, 1, 1, "?"],
        confidence=["10%", "20%", "30%", "900"],
    )
    found = runs(path, where=where).values()
    assert sorted(round(100 * share) for rows in found for _, share in rows) == kept


def test_where_takes_names_from_paths_and_columns_too(table, tmp_path, runs, refusal):
    table("a.csv", correct=[1, 0], confidence=80)
    table("b.csv", x_correct=[1, 0], x_conf=80, y_correct=[0, 1], y_conf=[700, 80])
    assert list(runs(tmp_path, where="model!=y")) == ["a/results", "x/results"]
    assert "--where leaves no row" in refusal(tmp_path, where="model=z")
    assert "No row has a field named 'splat'" in refusal(tmp_path, where="splat=test")


def test_a_fault_after_where_has_its_true_line(table, refusal):
    path = table(keep=[0, 0, 1, 1], correct=1, confidence=[80, 80, 80, 800])
    assert "m.csv:5" in refusal(path, where="keep=1")


def test_rename_respells_labels_confidence_words_and_runs(table, runs):
    path = table(model=["Old", "new"], guess=["Neg", "pos"], truth=[-1, -1], conf=["HIGH", "low"])
    renaming = ["neg=-1", "POS=1", "high=90%", "Low=0.6", "old=new"]
    found = runs(path, match=("guess", "truth"), rename=renaming)
    assert list(found) == ["new/results"]
    assert sorted(found["new/results"]) == [(0, 0.6), (1, 0.9)]


def test_encoding_names_a_code_page(write, runs, refusal):
    path = write("m.csv", "model,correct,confidence\nμοντέλο,1,90\n".encode("cp1253"))
    assert list(runs(path, encoding="cp1253")) == ["μοντέλο/results"]
    assert "is not an encoding" in refusal(path, encoding="zip")


def test_each_option_is_the_same_on_the_command_line(labelled, tmp_path, cli):
    options = "--join", tmp_path / "labels.csv", "--match", "guess", "truth", "--where", "id!=4"
    assert "m / results: 2 rows" in cli("check", labelled, *options, "--rename", "x=b").stdout


def test_a_name_or_a_grade_may_hold_an_equals_sign(table, runs):
    path = table(variant="temperature=0", correct=["a=b", "a<b"], conf=80)
    found = runs(path, rename="temperature=0=cold", grade=["a=b=correct", "a<b=incorrect"])
    assert found == {"m/results/cold": [(1, 0.8), (0, 0.8)]}
