import errno
import json
from pathlib import Path

import pytest

from calibreport import CalibreportError, InputError
from calibreport.folder import SITE_MANIFEST as MANIFEST
from calibreport.folder import write_site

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


@pytest.mark.parametrize("survivors", range(5))
@pytest.mark.parametrize(
    ("method", "raised", "seen"),
    [
        ("open", OSError(errno.ENOSPC, "No space left on device"), CalibreportError),
        ("rename", KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_at_any_point_leaves_the_old_site_whole(
    site, monkeypatch, survivors, method, raised, seen
):
    before, real, calls = contents(site), getattr(Path, method), iter(range(99))

    def failing(path, *arguments, **keywords):
        if (method == "rename" or arguments == ("wb",)) and next(calls) == survivors:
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
