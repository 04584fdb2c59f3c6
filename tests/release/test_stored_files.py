"""What users stored with the first release opens whole."""

import base64
import csv
import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.release import simulation

RELEASE = Path(__file__).parent / "0.1.0"
STORED = json.loads((RELEASE / "site/metrics.json").read_bytes())

# These keys remain, but CHANGELOG.md explains why their values have moved.
REDEFINED = {"hle_calibration_error", "rank", "share", "findings", "passed_over", "notes"}
# These come from resampling, so a better method may move them a little.
RESAMPLED = {"interval", "low", "high", "p_value"}


def differences(old, new, path="", slack=1e-8):
    """Where `new` lacks something of `old`. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} has gone"
            elif key not in REDEFINED:
                is_rough = key.rpartition("_")[2] in RESAMPLED or key in RESAMPLED
                yield from differences(
                    value, new[key], f"{path}.{key}", 0.05 if is_rough else slack
                )
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}[{place}]", slack)
    elif new != (pytest.approx(old, abs=slack) if isinstance(old, float) else old):
        yield f"{path} was {old!r:.200} and is {new!r:.200}"


def by_name(runs):
    return {f"{run['model']} {run['benchmark']} {run['variant']}": run for run in runs}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))
    return Path()


@pytest.mark.parametrize(
    "manifest", ["site/.calibreport.json", "converted/.calibreport-convert.json"]
)
def test_git_has_not_altered_the_stored_files(manifest):
    for name, digest in json.loads((RELEASE / manifest).read_bytes())["files"].items():
        content = ((RELEASE / manifest).parent / name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == digest


def test_a_build_takes_over_the_stored_site_and_keeps_every_figure(cli, stored):
    done = cli("build", "data", "-o", "site", "--by", "topic")
    assert done.exit_code == 0, done.stderr
    now = json.loads(Path("site/metrics.json").read_bytes())
    old, new = (each | {"runs": by_name(each["runs"])} for each in (STORED, now))
    assert list(differences(old, new)) == []
    assert all(STORED["findings"][0].keys() <= finding.keys() for finding in now["findings"])

    for name in "metrics.csv", "slices.csv":
        old, new = (
            list(csv.DictReader((folder / "site" / name).read_text("utf-8").splitlines()))
            for folder in (RELEASE, stored)
        )
        assert len(old) == len(new)
        assert old[0].keys() <= new[0].keys()

    listed = json.loads(Path("site/.calibreport.json").read_bytes())["files"]
    left = {path.relative_to("site").as_posix() for path in Path("site").rglob("*.*")}
    assert left == {*listed, ".calibreport.json"}
    assert {path.name for path in (RELEASE / "site").iterdir()} <= {*left, "figures"}
    for name in "index.html", "report.md":
        text = Path("site", name).read_text("utf-8")
        assert all(words in text for words in ("Simulated results", "Every row here is"))


def test_converted_rows_give_the_stored_figures(cli):
    done = cli("metrics", RELEASE / "converted", "--by", "topic", "--format", "json")
    old = [{key: run[key] for key in run if key != "label"} for run in STORED["runs"]]
    assert list(differences(by_name(old), by_name(json.loads(done.stdout)["runs"]))) == []


def test_a_conversion_takes_over_the_stored_folder(cli, stored):
    before = sorted(Path("converted").rglob("*"))
    with Path("data/bold.jsonl").open("a") as file:
        row = {"model": "sim/bold", "benchmark": "quiz", "variant": "plain", "id": "further"}
        print(json.dumps(row | {"correct": True, "confidence": 50}), file=file)
    done = cli("convert", "data", "-o", "converted", "--keep", "topic")
    assert done.exit_code == 0, done.stderr
    assert sorted(Path("converted").rglob("*")) == before
    assert "further" in Path("converted/quiz/sim_bold--plain.jsonl").read_text()


def test_a_comparison_keeps_its_keys_and_figures(cli):
    sides = [RELEASE / f"converted/quiz/sim_modest--{name}.jsonl" for name in ("plain", "urged")]
    now = json.loads(cli("compare", *sides, "--format", "json").stdout)
    assert list(differences(json.loads((RELEASE / "comparison.json").read_bytes()), now)) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the state folder is placed as on Linux")
def test_a_run_resumes_from_its_kept_replies_with_no_call(cli, stored, tmp_path, monkeypatch):
    monkeypatch.chdir("run")
    folders = dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], str(tmp_path))
    for name, value in (simulation.SERVER_VARIABLES | folders).items():
        monkeypatch.setenv(name, value)
    output = Path("results.jsonl").resolve()
    key = hashlib.blake2b(b'["%s"]' % base64.b64encode(bytes(output)), digest_size=16).hexdigest()
    (tmp_path / "calibreport/replies").mkdir(parents=True)
    shutil.copy("replies.sqlite", tmp_path / f"calibreport/replies/{key}.sqlite")

    with simulation.scripted_model() as requests:
        done = cli(*simulation.RUN)
    assert (done.exit_code, requests) == (0, []), done.stderr
    old, new = (
        list(map(json.loads, path.read_text().splitlines()))
        for path in (RELEASE / "run/results.jsonl", output)
    )
    assert list(differences(old, new)) == []
