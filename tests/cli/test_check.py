from calibreport.cli.messages import tell_reading
from calibreport.read.load import read_answers


def test_check_shows_how_each_file_was_understood(cli, write_rows, tmp_path):
    write_rows("hard/m.jsonl", [{"hit": True, "conf": 8, "prob": 0.5}, {"hit": None}])
    write_rows("questions.jsonl", [{"question": "Why?"}] * 2)
    result = cli("check", tmp_path, "--field", "correct=hit", "--scale", "10")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "hard/m.jsonl: JSONL, 2 rows, 1 ungraded",
        "  Fields: correct=hit, confidence=conf",
        "  For confidence, conf was used and not prob.",
        "questions.jsonl: passed over (no grade or confidence field)",
        "",
        "No faults. 1 run (model / benchmark / variant):",
        "  m / hard: 2 rows",
    ]


def test_check_lists_every_fault_and_still_describes_the_good_files(cli, write_rows, tmp_path):
    write_rows("good.jsonl", [{"correct": True, "confidence": 80}])
    for number in range(7):
        write_rows(f"bad{number}.jsonl", [{"correct": True, "confidence": 800}] * 9)
    result = cli("check", tmp_path)
    assert result.exit_code == 2
    assert "good.jsonl: JSONL, 1 row" in result.stdout
    assert result.stderr.count("confidence is 800") == 63


def test_the_summary_stays_short_with_many_files(write_rows, tmp_path, capsys):
    for number in range(30):
        write_rows(f"m{number}.jsonl", [{"correct": True, f"confidence_{number}": 80}])
        write_rows(f"empty{number}.jsonl", [])
    tell_reading(read_answers(tmp_path))
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "Read 30 files (JSONL): 30 rows; 30 runs."
    assert lines[-1].endswith("and 27 more.")
    assert len(lines) == 6


def test_check_gives_a_line_to_each_pair_of_columns(cli, write_rows):
    rows = [{"id": n, "a_correct": n, "a_conf": 0.5, "b_correct": n, "b_conf": 0.7} for n in (0, 1)]
    printed = cli("check", write_rows("m.jsonl", rows)).stdout
    assert "Fields: id\n  For model a: correct=a_correct, confidence=a_conf\n" in printed


def test_check_shows_replies_whose_confidence_cannot_be_read(cli, write_rows):
    replies = ["Confidence: 80%", "Confidence: fifty-fifty", "Confidence: so-so"]
    path = write_rows("m.jsonl", [{"correct": True, "response": reply} for reply in replies])
    printed = cli("check", path).stdout
    assert "the confidence in 2 answers cannot be read" in printed
    assert "m.jsonl:3: Confidence: so-so" in printed


def test_help_groups_the_options(cli):
    sections = cli("build", "--help").stdout.split("\n\n")
    (gates,) = (each for each in sections if each.startswith("Gates:"))
    assert "--min-accuracy" in gates
    assert "--field" not in gates
