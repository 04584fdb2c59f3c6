"""What a gate must know of the rows and files that gave no answers."""

import pytest

ROW = '{"model": "%s", "correct": true, "confidence": %d}\n'


def test_skipped_rows_count_against_each_run_that_they_may_belong_to(write, read):
    path = write("m.jsonl", ROW % ("a", 80) + ROW % ("a", 800) + ROW % ("b", 80) + '{"cut')
    assert [run.skipped for run in read(path, skip_invalid=True).runs] == [2, 1]


def test_files_with_no_rows_are_hollow(write, tmp_path, read):
    files = {"a.jsonl": "", "b.csv": "correct,confidence\n", "c.json": "[]", "notes.txt": ""}
    for name, content in {**files, "m.jsonl": ROW % ("m", 80)}.items():
        write(name, content)
    assert read(tmp_path).hollow == ("a.jsonl", "b.csv", "c.json")


def test_a_pointer_to_git_lfs_is_refused(write, tmp_path, refusal):
    write("m.jsonl", ROW % ("m", 80))
    write("big.jsonl", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    assert "big.jsonl: this is a pointer" in refusal(tmp_path)


@pytest.mark.parametrize("tasks", [["Name the chief"], ["2+2", "3+3"], ["Solve it", "Go on"] * 3])
def test_a_handful_of_short_questions_are_not_benchmarks(tasks, write_rows, runs):
    rows = [{"model": m, "task": task, "correct": True} for m in "ab" for task in tasks]
    assert list(runs(write_rows("m.jsonl", rows))) == ["a/results", "b/results"]
