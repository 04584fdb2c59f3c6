import json
import re

import numpy as np
import pytest

import calibreport
from calibreport.analysis.compare.options import Gates
from calibreport.analysis.compare.revisions import revise
from calibreport.render.comment import revision_comment
from tests.simulated import gathered, stated


def rows_of(gaps, count=1000, seed=0):
    """The same seed gives the same answers wherever the gap is the same."""
    return [
        row
        for model, gap in gaps.items()
        for row in stated(gap).rows(np.random.default_rng(seed), count, model=model)
    ]


@pytest.fixture
def compare(cli, write_rows):
    def run(base, head, *options):
        return cli(
            "compare", write_rows("base.jsonl", base), write_rows("head.jsonl", head), *options
        )

    return run


def test_real_changes_come_first_and_the_rest_folds_away(compare):
    result = compare(
        rows_of({"same": 0.1, "slips": 0.1, "gone": 0}),
        rows_of({"same": 0.1, "slips": 0.25, "new": 0.01}),
    )
    assert result.exit_code == 0
    assert result.stdout.startswith("### Calibration: results got worse\n")
    shown, folded = result.stdout.split("<details>")
    assert "| slips (1,000 questions)" in shown
    assert re.search("[▁-█]{10} → [▁-█]{10}", shown)
    assert "| same" in folded.split("</details>")[0]
    assert re.search(r"Lost runs.*\| gone.*Added runs.*\| new", folded, re.DOTALL)


@pytest.mark.parametrize(
    ("gap", "options", "status", "verdict"),
    [
        (0.1, [], 0, "unchanged"),
        (0.0, [], 0, "better"),
        (0.2, [], 3, "worse"),
        (0.2, ["--tolerance", "2%"], 3, "worse"),
        (0.2, ["--tolerance", "0.12"], 0, "worse"),
    ],
)
def test_the_regression_gate(compare, gap, options, status, verdict):
    result = compare(
        rows_of({"m": 0.1}), rows_of({"m": gap}), "--fail-on-regression", "--format=json", *options
    )
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["passed"], printed["verdict"]) == (
        status,
        not status,
        verdict,
    )


def test_a_tolerance_that_might_be_points_is_refused(compare):
    result = compare(
        rows_of({"m": 0}), rows_of({"m": 0}), "--fail-on-regression", "--tolerance", "0.5"
    )
    assert result.exit_code == 2
    assert "write 0.5% or 50%" in result.stderr


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda rows: rows[:1000], "the run has gone"),
        (lambda rows: rows[:1700], "graded rows fell from 1,000 to 700"),
        (
            lambda rows: rows[:1000] + [row | {"correct": None} for row in rows[1000:]],
            "graded rows fell",
        ),
        (
            lambda rows: rows[:1000] + [row | {"confidence": None} for row in rows[1000:]],
            "scored rows fell",
        ),
    ],
)
def test_a_broken_evaluation_cannot_pass(compare, damage, said):
    rows = rows_of({"a": 0.1, "b": 0.1})
    gated, ungated = (
        compare(rows, damage(rows), "--fail-on-regression"),
        compare(rows, damage(rows)),
    )
    assert (gated.exit_code, ungated.exit_code) == (3, 0)
    assert said in gated.stdout
    assert said in ungated.stdout


def test_a_tolerance_without_its_gate_is_refused(compare):
    assert compare(rows_of({"m": 0}), rows_of({"m": 0}), "--tolerance", "2%").exit_code == 2


def test_a_few_lost_rows_pass(compare):
    rows = rows_of({"m": 0.1})
    assert compare(rows, rows[:900], "--fail-on-regression").exit_code == 0


def test_two_single_runs_are_paired_whatever_their_names(compare):
    assert (
        "| old → new (1,000 questions)"
        in compare(rows_of({"old": 0.1}), rows_of({"new": 0.1})).stdout
    )


def test_rows_without_ids_are_unpaired_even_in_files_of_one_name(write_rows):
    rows = [
        {"correct": row["correct"], "confidence": row["confidence"]} for row in rows_of({"m": 0.1})
    ]
    changes = calibreport.compare(
        write_rows("a/m.jsonl", rows), write_rows("b/m.jsonl", rows[::-1])
    )
    assert not changes.changes.paired.any()
    assert "unpaired" in changes.to_markdown()
    assert (changes.verdict, changes.passed) == ("unchanged", True)


def test_an_empty_base_is_an_error_unless_allowed(compare):
    assert compare([], rows_of({"m": 0})).exit_code == 2
    result = compare([], rows_of({"m": 0}), "--allow-empty-base", "--min-accuracy", "99%")
    assert result.exit_code == 3
    assert "Added runs" in result.stdout


def test_the_full_comparison_as_a_site(compare, tmp_path):
    result = compare(
        rows_of({"a": 0, "b": 0}),
        rows_of({"a": 0.2, "c": 0.01}),
        "-o",
        tmp_path / "out",
        "--fail-on-regression",
    )
    assert result.exit_code == 3
    assert "calibration error rose" in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert {path.name for path in (tmp_path / "out/figures").iterdir()} == {
        "changes.svg",
        "shifts.svg",
    }
    assert json.loads((tmp_path / "out/comparison.json").read_bytes())["lost"][0]["model"] == "b"


def test_hundreds_of_runs_fit_a_comment_and_their_names_stay_text():
    rng = np.random.default_rng(0)
    names = [f"a|b @name #1 {'模' * 60} {number}" for number in range(300)]
    base = [stated(0).run(rng, 200, name) for name in names[:275]]
    head = [stated(0.3 * (n % 2)).run(rng, 200, name) for n, name in enumerate(names[25:])]
    comment = revision_comment(revise(gathered(base), gathered(head), Gates(0.05, None, True)))
    assert 30_000 < len(comment.encode()) < 65_536
    assert "more did not fit" in comment
    assert r"a\|b" in comment
    assert not re.search(r"a\|b|@name|#1", comment)


def test_absent_questions_that_count_as_wrong_are_not_paired_away(compare):
    rows = rows_of({"m": 0.1}, 2000)
    result = compare(rows, rows[:1640], "--questions", "2000", "--fail-on-regression")
    assert result.exit_code == 3
    assert "accuracy fell" in result.stdout


def test_replaced_questions_are_not_paired_away(compare):
    rows = rows_of({"m": 0.1})
    others = [{"model": "m", "id": n, "correct": False, "confidence": 0.99} for n in range(400)]
    assert compare(rows, rows[:600] + others, "--fail-on-regression").exit_code == 3
    shown = compare(rows, rows + others).stdout
    assert "| m (whole run, 1,000 → 1,400 questions)" in shown.replace("\N{NO-BREAK SPACE}", " ")
    assert "| ↳ 1,000 shared questions" in shown
    assert "may come from other questions" in shown


def test_a_confidence_that_is_only_sometimes_given_may_vary_by_chance(compare):
    def stating(count):
        rows = rows_of({"m": 0.1}, 100)
        return rows[:count] + [row | {"confidence": None} for row in rows[count:]]

    assert compare(stating(50), stating(38), "--fail-on-regression").exit_code == 0
    assert compare(stating(50), stating(20), "--fail-on-regression").exit_code == 3


LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


@pytest.mark.parametrize(
    ("content", "options", "status"),
    [
        ("", [], 3),
        ("", ["--allow-empty-base"], 0),
        (LFS_POINTER, ["--allow-empty-base"], 2),
        ('{"colour": "red"}\n' * 50, ["--allow-empty-base"], 3),
    ],
)
def test_only_a_base_that_truly_lacks_a_run_lets_it_in(
    cli, write_rows, tmp_path, content, options, status
):
    for path in "base/a.jsonl", "head/a.jsonl", "head/b.jsonl":
        write_rows(path, rows_of({path[5]: 0}, 100))
    (tmp_path / "base/b.jsonl").write_text(content)
    sides = tmp_path / "base", tmp_path / "head"
    assert cli("compare", *sides, "--fail-on-regression", *options).exit_code == status
    if options:
        (tmp_path / "base/a.jsonl").unlink()
        assert cli("compare", *sides, "--fail-on-regression", *options).exit_code == status


def test_a_new_run_that_wrote_nothing_fails_every_gate(write_rows, tmp_path):
    base = write_rows("base/a.jsonl", rows_of({"a": 0}, 100)).parent
    write_rows("head/a.jsonl", rows_of({"a": 0}, 100))
    head = write_rows("head/crashed.jsonl", []).parent
    why = ["A file is empty, and may be a run's. It is crashed.jsonl."]
    assert calibreport.compare(base, head, fail_on_regression=True, min_accuracy=0).failures == why
    assert calibreport.compare(base, head, fail_on_regression=True).verdict == "incomplete"
    assert calibreport.analyse(head).failures(min_accuracy=0) == why
    write_rows("base/crashed.jsonl", [])
    assert calibreport.compare(base, head, fail_on_regression=True).passed


def test_only_the_terminal_names_a_file_that_fails_a_gate(cli, write_rows, tmp_path):
    for path in "base/a.jsonl", "head/a.jsonl", "head/b.jsonl":
        write_rows(path, rows_of({path[5]: 0}, 100))
    sides = write_rows("base/secret-1.jsonl", []), write_rows("head/secret-2.jsonl", [])
    out = tmp_path / "out"
    result = cli("compare", *(path.parent for path in sides), "--fail-on-regression", "-o", out)
    assert (result.exit_code, result.stderr.count("secret")) == (3, 2)
    assert "secret" not in result.stdout
    assert not [path for path in out.glob("*.*") if b"secret" in path.read_bytes()]


def test_one_file_of_grades_is_not_joined_to_both_sides_unless_asked(compare, write_rows):
    rows = [{"id": n, "confidence": 0.8} for n in range(100)]
    grades = write_rows("grades.jsonl", [{"id": n, "correct": n < 80} for n in range(100)])
    assert "the same joined file" in compare(rows, rows, "--join", grades).stderr
    assert compare(rows, rows, "--join", grades, "--base-root", ".").exit_code == 0


def test_the_frame_of_changes_has_the_whole_run_too(write_rows):
    rows = [{"id": n, "correct": n < 100, "confidence": 0.8} for n in range(401)]
    base = write_rows("a.jsonl", rows[:100] + rows[400:])
    changes = calibreport.compare(base, write_rows("b.jsonl", rows[:400]))
    accuracy = changes.changes.set_index("metric").loc["accuracy"]
    assert (accuracy.after, accuracy.whole_after, accuracy.whole_significant) == (1, 0.25, True)


def test_an_added_run_is_given_its_position(compare):
    base = {"a": 0, "b": 0.3}
    assert "| new | 2 of 3 |" in compare(rows_of(base), rows_of(base | {"new": 0.15})).stdout


def test_no_change_says_what_could_have_been_seen(compare):
    sides = rows_of({"m": 0.1}), rows_of({"m": 0.1}, seed=1)
    assert re.search(
        r"A change of about [\d.]+ points in calibration error or [\d.]+ points in accuracy would "
        r"very likely have shown. Seeing one of 1 point takes about \d\d,000 questions",
        compare(*sides, "--detect", "1%").stdout,
    )
    assert "very likely" not in compare(sides[0], sides[0]).stdout


def test_the_base_can_be_read_with_its_own_settings(cli, write_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"id": n, "old": n < 90, "new": n < 30, "confidence": 0.8} for n in range(100)]
    for folder, field in ("base", "old"), (".", "new"):
        write_rows(f"{folder}/m.jsonl", rows)
        (tmp_path / folder / "read.toml").write_text(f'field = {{correct = "{field}"}}')
    command = "compare", "base/m.jsonl", "m.jsonl", "--config", "read.toml", "--fail-on-regression"
    assert (cli(*command).exit_code, cli(*command, "--base-root", "base").exit_code) == (0, 3)


@pytest.mark.parametrize("content", [b"\0GITCRYPT\0" + bytes(range(256)), b"<html>404</html>\n"])
def test_a_base_of_garbage_is_not_an_empty_one(cli, write_rows, tmp_path, content):
    head = write_rows("head/m.jsonl", rows_of({"m": 0}, 100)).parent
    write_rows("base/m.jsonl", []).write_bytes(content)
    result = cli("compare", tmp_path / "base", head, "--allow-empty-base", "--fail-on-regression")
    assert result.exit_code in (2, 3)
