import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from calibreport import CalibreportError, InputError
from calibreport.folder import SITE_MANIFEST as MANIFEST
from calibreport.folder import write_site
from tests.killing import killed_at_each_step

OLD = {"index.html": "old page", "report.md": "old\n", "figures/a.svg": "a", "figures/b.svg": "b"}
NEW = {"index.html": "new page", "report.md": "new\n", "figures/b.svg": "B", "figures/c.svg": "C"}


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*") if p.is_file()
    }


@pytest.fixture
def site(tmp_path):
    write_site(tmp_path / "site", OLD)
    return tmp_path / "site"


def test_only_our_own_stale_files_are_removed(site):
    (site / "CNAME").write_text("mine")
    (site / "figures/logo.svg").write_text("mine")
    write_site(site, NEW)
    assert set(contents(site)) == {*NEW, MANIFEST, "CNAME", "figures/logo.svg"}
    assert contents(site)["figures/b.svg"] == "B"


@pytest.mark.parametrize("name", ["index.html", "report.md", "figures/c.svg"])
def test_someone_elses_file_is_overwritten_only_by_force(site, name):
    (site / name).write_text("mine")
    before = contents(site)
    with pytest.raises(InputError, match=f"{name}.*--force"):
        write_site(site, NEW)
    assert contents(site) == before
    write_site(site, NEW, force=True)
    assert contents(site)[name].startswith(NEW[name])


def test_a_stale_file_that_was_edited_is_kept(site):
    (site / "figures/a.svg").write_text("retouched")
    write_site(site, NEW)
    assert contents(site)["figures/a.svg"] == "retouched"


def test_a_checkout_with_windows_line_endings_and_an_older_page_is_still_ours(site):
    older = (site / "index.html").read_bytes()
    write_site(site, NEW)
    (site / "index.html").write_bytes(older)
    (site / "report.md").write_bytes(b"new\r\n")
    write_site(site, OLD | {"index.html": "third"})
    assert contents(site)["report.md"] == "old\n"


def test_a_manifest_cannot_reach_outside_its_folder(site):
    (site.parent / "outside.svg").write_text("a")
    manifest = json.loads((site / MANIFEST).read_text())
    manifest["files"]["../outside.svg"] = manifest["files"]["figures/a.svg"]
    (site / MANIFEST).write_text(json.dumps(manifest))
    write_site(site, NEW)
    assert (site.parent / "outside.svg").exists()


@pytest.mark.parametrize("survivors", range(6))
@pytest.mark.parametrize(
    ("method", "raised", "seen"),
    [
        ("open", OSError(errno.ENOSPC, "No space left on device"), CalibreportError),
        ("replace", KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_at_any_point_leaves_the_old_site_whole(
    site, monkeypatch, survivors, method, raised, seen
):
    before, real, calls = contents(site), getattr(Path, method), iter(range(99))

    def failing(path, *arguments, **keywords):
        if (method == "replace" or "wb" in (*arguments, *keywords.values())) and next(
            calls
        ) == survivors:
            raise raised
        return real(path, *arguments, **keywords)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(seen):
        write_site(site, NEW)
    assert contents(site) == before


def test_a_file_in_the_folders_place_is_refused(tmp_path):
    (tmp_path / "site").write_text("mine")
    with pytest.raises(InputError, match="is a file"):
        write_site(tmp_path / "site", NEW, force=True)


def test_a_site_may_hold_bytes(site):
    picture = b"\x89PNG\r\n\x1a\n\xff"
    write_site(site, NEW | {"preview.png": picture})
    assert (site / "preview.png").read_bytes() == picture
    write_site(site, NEW)
    assert not (site / "preview.png").exists()


def test_a_file_system_with_no_links_will_do(site, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    write_site(site, NEW)
    assert set(contents(site)) == {*NEW, MANIFEST}


@pytest.mark.parametrize("is_first", [False, True])
def test_a_kill_at_any_point_leaves_whole_files_that_the_next_build_takes_over(
    site, tmp_path, is_first
):
    third = {"index.html": "third", "figures/b.svg": "3", "figures/c.svg": "3"}
    for name, files in {"new": NEW, "third": third}.items():
        write_site(tmp_path / name, files)
    old, new, folder = contents(site), contents(tmp_path / "new"), tmp_path / "killed"

    def prepare():
        shutil.rmtree(folder, ignore_errors=True)
        if not is_first:
            shutil.copytree(site, folder)

    code = f"from calibreport.folder import write_site; write_site(Path({str(folder)!r}), {NEW!r})"
    for _ in killed_at_each_step(code, prepare):
        left = {name: text for name, text in contents(folder).items() if name[0] != "."}
        assert all(text in (old.get(name), new.get(name)) for name, text in left.items())
        if left.get("report.md") == NEW["report.md"]:
            assert (left["figures/b.svg"], left["figures/c.svg"]) == ("B", "C")
        elif not is_first:
            assert left.keys() >= OLD.keys()
        assert is_first or {"index.html", MANIFEST} <= contents(folder).keys()
        write_site(folder, third)
        assert contents(folder) == contents(tmp_path / "third")


def test_builds_at_once_leave_one_of_the_sites_whole(tmp_path):
    sites = [{"index.html": "page", "report.md": f"{n}", f"figures/{n}.svg": ""} for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write_site, [tmp_path / "site"] * 16, sites * 2))
    winner = sites[int(contents(tmp_path / "site")["report.md"])]
    write_site(tmp_path / "alone", winner)
    assert contents(tmp_path / "site") == contents(tmp_path / "alone")
    assert len(list((tmp_path / "site").iterdir())) == 4


@pytest.mark.parametrize(
    ("first", "second"), [("metrics.json", "comparison.json"), ("comparison.json", "metrics.json")]
)
def test_a_leaderboard_and_a_comparison_replace_each_other_only_by_force(tmp_path, first, second):
    write_site(tmp_path, OLD | {first: "{}"})
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"holds a (leaderboard|comparison).*--force"):
        write_site(tmp_path, NEW | {second: "{}"})
    assert contents(tmp_path) == before
    write_site(tmp_path, NEW | {second: "{}"}, force=True)
    assert set(contents(tmp_path)) == {*NEW, second, MANIFEST}


def test_a_build_into_its_data_folder_keeps_the_results(cli, write_rows, tmp_path):
    rows = [{"id": n, "correct": n % 3 == 0, "confidence": 70} for n in range(9)]
    assert cli("convert", write_rows("m.jsonl", rows), "-o", tmp_path / "data").exit_code == 0
    write_rows("data/figures/other.jsonl", rows)
    results = contents(tmp_path / "data")
    assert cli("build", tmp_path / "data", "-o", tmp_path / "data").exit_code == 0
    write_site(tmp_path / "data", NEW, force=True)
    assert results.items() <= contents(tmp_path / "data").items()

    (tmp_path / "data/metrics.csv").write_text("correct,confidence\n1,0.5\n")
    refused = cli("build", tmp_path / "data", "-o", tmp_path / "data")
    assert (refused.exit_code, "already holds metrics.csv" in refused.stderr) == (2, True)
