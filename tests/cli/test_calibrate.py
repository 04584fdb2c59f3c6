import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import calibreport
from calibreport import Calibrator, InputError
from tests.simulated import STATED, USUAL, Model

FORMAT_1 = Path(__file__).with_name("calibration-format-1.json")
SHARP = Model(STATED, USUAL, np.array([0.2, 0.3, 0.4, 0.5, 0.7, 0.9, 0.99, 0.99, 0.995]))
WORSE = SHARP._replace(chance=SHARP.chance - 0.2)


def rows(model=SHARP, count=600, name="m", seed=0):
    return model.rows(np.random.default_rng(seed), count, model=name, benchmark="b")


@pytest.fixture
def data(write_rows):
    return write_rows("data/all.jsonl", rows() + rows(WORSE, name="weak"))


@pytest.fixture
def file(cli, data, tmp_path):
    assert cli("calibrate", data, "-o", tmp_path / "out/fit.json").exit_code == 0
    return tmp_path / "out/fit.json"


def refused(done, words):
    return done.exit_code == 2 and words in done.stderr


def test_the_file_holds_what_the_report_shows_and_python_writes_the_same(cli, data, file, tmp_path):
    saved = json.loads(file.read_bytes())
    report = json.loads(cli("metrics", data, "--format", "json").stdout)
    assert (saved["format"], [run["model"] for run in saved["runs"]]) == (1, ["m", "weak"])
    for run in saved["runs"]:
        (shown,) = (each for each in report["runs"] if each["model"] == run["model"])
        assert [run[key] for key in ("stated", "corrected")] == list(shown["map"].values())[:2]
        for own, other in zip(run["guarantees"], shown["guarantees"], strict=True):
            assert own.items() < other.items()
    calibrator = calibreport.calibrate(data, tmp_path / "python.json")
    assert (tmp_path / "python.json").read_bytes() == file.read_bytes()
    assert cli("calibrate", data, "-o", "-").stdout_bytes == file.read_bytes()
    analysis = calibreport.analyse(data)
    assert sorted(analysis.maps["corrected"]) == sorted(calibrator.maps["corrected"])
    assert sorted(analysis.guarantees["share"]) == sorted(calibrator.guarantees["share"])


def test_a_file_of_format_1_opens_whole(tmp_path):
    calibrator = Calibrator.load(FORMAT_1)
    assert calibrator.apply(0.45, variant=None) == pytest.approx(0.4)
    assert calibrator.threshold("10%", variant=None) == 0.9
    assert calibrator.threshold("2%", variant=None) is None
    calibrator.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(FORMAT_1.read_bytes())


def test_applying_takes_one_confidence_or_many_and_never_accepts_a_missing_one():
    calibrator, run = Calibrator.load(FORMAT_1), {"variant": None}
    stated = pd.Series([0.9, 0.3 + 0.6, 0.89, None])
    assert calibrator.accepts(stated, 0.1, **run).tolist() == [True, True, False, False]
    assert calibrator.apply([1, None], **run) == pytest.approx([0.96, np.nan], nan_ok=True)
    assert calibrator.accepts(1, "2%", **run) is False
    assert calibrator.accepts(0, variant="terse") is True
    assert np.isnan(calibrator.apply(None, variant="terse"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda c: c.apply(90, variant=None), "90 is not a confidence"),
        (lambda c: c.apply("high", variant=None), "not a confidence"),
        (lambda c: c.apply(0.9), "Say which, as in variant="),
        (lambda c: c.apply(0.9, model="smal"), "Did you mean 'small'"),
        (lambda c: c.apply(0.9, modle="small"), "Did you mean 'model'"),
        (lambda c: c.threshold("5%", variant=None), "5% was not fitted"),
        (lambda c: c.threshold(variant=None), "Name a risk"),
    ],
)
def test_applying_refuses_to_guess(call, words):
    with pytest.raises(InputError, match=words):
        call(Calibrator.load(FORMAT_1))


@pytest.mark.parametrize("command", ["calibrate", "metrics"])
@pytest.mark.parametrize("risk", ["0", "100%", "150%", "-5%", "nan", "low", "0.5", "1"])
def test_a_bad_risk_is_refused(cli, data, command, risk, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert refused(cli(command, data, "--risk", risk), f"--risk {risk}")


def test_runs_that_are_too_small_are_named_and_never_fitted(cli, write_rows, tmp_path):
    few, out = rows(count=29, name="few"), tmp_path / "fit.json"
    assert refused(cli("calibrate", write_rows("few.jsonl", few), "-o", out), "Too few rows")
    assert not out.exists()
    mixed = write_rows("mixed.jsonl", few + rows())
    assert "(under 30 questions): 'few'" in cli("calibrate", mixed, "-o", out).stderr
    assert cli("calibrate", mixed, "--check", out).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format": 1', '"format": 2', "from a later calibreport"),
        ('"format": 1', '"formats": 1', "no format number"),
        ("]", "", "not JSON"),
        ("0.96", "NaN", "damaged"),
        ("0.96", "0.5", "never fall"),
        ("0.96", "0.96, 0.97", "differ in length"),
        ('"threshold": 0.9', '"threshold": 90', "threshold"),
        ('"terse"', "null", "there twice"),
    ],
)
def test_a_later_or_damaged_file_is_neither_used_nor_replaced(cli, data, tmp_path, old, new, words):
    path, content = tmp_path / "fit.json", FORMAT_1.read_text().replace(old, new)
    path.write_text(content)
    assert refused(cli("calibrate", data, "--check", path), words)
    assert refused(cli("calibrate", data, "-o", path), words)
    assert path.read_text() == content


def test_a_file_is_replaced_with_less_only_by_force(cli, data, file, write_rows):
    before = file.read_bytes()
    fewer = write_rows("fewer.jsonl", rows(count=100) + rows(WORSE, name="weak"))
    assert refused(cli("calibrate", write_rows("one.jsonl", rows()), "-o", file), "'weak'")
    assert refused(cli("calibrate", data, "--risk", "5%", "-o", file), "risk of 2%")
    assert refused(cli("calibrate", fewer, "-o", file), "only 100")
    assert refused(cli("calibrate", data, "-o", data), "--force")
    assert refused(cli("calibrate", data, "-o", file.parent, "--force"), "folder")
    assert file.read_bytes() == before
    file.write_bytes(before.replace(b'"model"', b'"owner": "search team", "model"'))
    assert refused(cli("calibrate", data, "-o", file), "'owner'")
    assert cli("calibrate", fewer, "-o", file, "--force").exit_code == 0
    assert cli("calibrate", data, "-o", file).exit_code == 0
    assert file.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_nothing_else(cli, data, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    done = cli("calibrate", data, "-o", file, "--risk", "1%", "--force")
    assert (done.exit_code, "No space left" in done.stderr) == (1, True)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], before)


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither these modes nor free links.")
def test_a_replaced_file_keeps_its_permissions_and_its_link(cli, data, file, tmp_path):
    link = tmp_path / "link.json"
    link.symlink_to(file)
    file.chmod(0o640)
    assert cli("calibrate", data, "-o", link, "--risk", "7%", "--force").exit_code == 0
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o640)
    assert '"risk": 0.07' in file.read_text()


def test_an_empty_results_file_fails_the_check(cli, data, file):
    data.with_name("crashed.jsonl").touch()
    done = cli("calibrate", data.parent, "--check", file)
    assert (done.exit_code, "no rows in crashed.jsonl" in done.stderr) == (3, True)


def test_a_file_among_the_results_is_passed_over(cli, data):
    before = cli("metrics", data.parent, "--format", "json").stdout
    cli("calibrate", data.parent, "-o", data.parent / "calibration.json")
    assert cli("metrics", data.parent, "--format", "json").stdout == before


def test_the_check_passes_like_results_and_fails_worse_ones(cli, file, write_rows):
    weak, before = rows(WORSE, name="weak", seed=1), file.read_bytes()
    alike = write_rows("alike.jsonl", rows(seed=1) + weak)
    assert cli("calibrate", alike, "--check", file).exit_code == 0
    assert Calibrator.load(file).check(alike)
    worse = write_rows("worse.jsonl", rows(WORSE, seed=1) + weak)
    done = cli("calibrate", worse, "--check", file, "--format", "json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["passed"], file.read_bytes()) == (3, False, before)
    assert {(t["model"], t["kind"], t["outcome"]) for t in found["trials"]} == {
        ("m", "threshold", "broken"),
        ("m", "map", "broken"),
        ("weak", "map", "holds"),
    }
    recheck = Calibrator.load(file).check(worse)
    assert (bool(recheck), recheck.failures) == (False, found["failures"])
    assert recheck.trials["outcome"].tolist() == [trial["outcome"] for trial in found["trials"]]


@pytest.mark.parametrize(
    ("fresh", "words"),
    [
        ([], "no fresh results"),
        (rows(count=20), "needs 30 fresh questions"),
        ([row | {"confidence": None} for row in rows()], "and has 0"),
        ([row | {"correct": None} for row in rows()[:400]] + rows()[400:], "only 200 of 600"),
        ([row for row in rows() if row["confidence"] < 0.8], "0 answers, too few to tell"),
        ([row | {"id": n % 5, "attempt": n} for n, row in enumerate(rows())], "and has 5"),
    ],
)
def test_what_cannot_be_checked_fails(cli, file, write_rows, fresh, words):
    path = write_rows("fresh.jsonl", fresh + rows(WORSE, name="weak"))
    done = cli("calibrate", path, "--check", file)
    assert (done.exit_code, words in done.stderr) == (3, True)


def test_part_of_a_file_is_checked_only_on_request(cli, file, write_rows):
    weak = write_rows("weak.jsonl", rows(WORSE, name="weak"))
    assert "add --partial" in cli("calibrate", weak, "--check", file).stderr
    assert cli("calibrate", weak, "--check", file, "--partial").exit_code == 0
    nothing = cli("calibrate", weak, "--check", file, "--partial", "--only", "thresholds")
    assert (nothing.exit_code, "no threshold" in nothing.stderr) == (3, True)
    better = write_rows("better.jsonl", [row | {"correct": True} for row in rows()])
    assert cli("calibrate", better, "--check", file, "--partial").exit_code == 3
    assert cli("calibrate", better, "--check", file, "--only", "thresholds").exit_code == 0


def test_a_run_that_the_file_lacks_is_refused_with_advice_that_works(cli, file, write_rows):
    renamed = write_rows("renamed.jsonl", rows(name="m2"))
    assert refused(cli("calibrate", renamed, "--check", file), "add --set model=m.")
    assert (
        cli("calibrate", renamed, "--check", file, "--set", "model=m", "--partial").exit_code == 0
    )


def test_options_for_the_other_job_are_refused(cli, data, file):
    assert refused(cli("calibrate", data, "--check", file, "--risk", "1%"), "--risk")
    assert refused(cli("calibrate", data, "--partial"), "needs --check")
    assert refused(cli("calibrate", data, "--check", "absent.json"), "Could not read")
