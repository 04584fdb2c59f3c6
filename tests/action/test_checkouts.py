"""However the results are kept and checked out, a regression fails the gate."""

import shutil

import pytest

from tests.action.results import BAD, GATE, GOOD, assert_caught, assert_not_judged


def fall(github, name="data/m.jsonl"):
    return github.commit({name: GOOD}), github.commit({name: BAD})


def target(github, base, head, **inputs):
    """The job on pull_request_target, whose checkout is the base."""
    github.git("branch", "-f", "old", base)
    clone = ["--branch=old", "--depth=1", *inputs.pop("clone", [])]
    return github.pull_request(base, head, on="pull_request_target", clone=clone, **GATE, **inputs)


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_results_in_lfs(github):
    def pull(checkout):
        github.git("lfs", "install", "--local", cwd=checkout)
        github.git("lfs", "pull", cwd=checkout)

    github.git("lfs", "install", "--local")
    github.git("lfs", "track", "*.jsonl")
    commits = fall(github)
    assert github.git("show", "HEAD:data/m.jsonl").startswith("version https://git-lfs")
    assert_caught(github.pull_request(*commits, then=pull, **GATE))
    assert_caught(target(github, *commits))
    assert_not_judged(github.pull_request(*commits, **GATE), "`lfs: true`")

    old = github.git("lfs", "ls-files", "--long", commits[0]).split()[0]
    next(github.origin.glob(f".git/lfs/objects/*/*/{old}")).unlink()
    assert_not_judged(github.pull_request(*commits, then=pull, **GATE), "could not be fetched")


@pytest.mark.parametrize(
    ("place", "inside"), [("data", "m.jsonl"), ("data/part", "m.jsonl"), ("lib", "data/m.jsonl")]
)
def test_results_in_a_submodule(github, place, inside):
    inner, data = github.new_repository("inner"), "lib/data" if place == "lib" else "data"
    github.commit({inside: GOOD}, inner)
    github.git("submodule", "add", "-q", inner.as_uri(), place)
    base = github.commit({"data/other.jsonl": GOOD} if place == "data/part" else {})
    github.commit({inside: BAD}, inner)
    github.git("submodule", "update", "-q", "--remote")
    head, clone = github.commit(), ["--depth=1", "--recurse-submodules", "--shallow-submodules"]
    assert_caught(github.pull_request(base, head, clone=clone, data=data, **GATE))
    assert_caught(target(github, base, head, clone=clone, data=data))
    assert_not_judged(github.pull_request(base, head, data=data, **GATE), "`submodules: ")


def test_a_checkout_with_a_path(github):
    commits = fall(github)
    assert_caught(github.pull_request(*commits, path="my repo", data="my repo/data", **GATE))
    job = github.pull_request(*commits, path="my repo", **GATE)
    assert (job.status, "has a `path`" in job.summary) == (2, True)


def test_a_workspace_that_is_named_through_a_link(github, tmp_path):
    (tmp_path / "link").symlink_to("workspace-1")
    assert_caught(target(github, *fall(github), data=str(tmp_path / "link/data")))


def test_a_sparse_checkout(github):
    def only(folder):
        return lambda checkout: github.git("sparse-checkout", "set", folder, cwd=checkout)

    github.commit({"data/easy/m.jsonl": GOOD, "src/a.py": ""})
    commits, clone = fall(github, "data/hard/m.jsonl"), ["--depth=1", "--filter=blob:none"]
    assert_caught(github.pull_request(*commits, clone=clone, then=only("data"), **GATE))
    for folder in "data/easy", "src":
        job = github.pull_request(*commits, clone=clone, then=only(folder), min_accuracy="50%")
        assert_not_judged(job, "`sparse-checkout`")


@pytest.mark.parametrize(
    ("link", "old", "new"),
    [
        ("data", "v1", "v2"),
        ("data/m.jsonl", "../v1/m.jsonl", "../v2/m.jsonl"),
        ("data/hard", "../v1", "../v2"),
    ],
)
def test_links_lead_where_they_did_in_each_commit(github, link, old, new):
    path, commits = github.origin / link, []
    path.parent.mkdir(exist_ok=True)
    for place in old, new:
        path.unlink(missing_ok=True)
        path.symlink_to(place)
        commits.append(github.commit({"v1/m.jsonl": GOOD, "v2/m.jsonl": BAD}))
    assert_caught(github.pull_request(*commits, **GATE))
    assert_caught(target(github, *commits))


@pytest.mark.parametrize("way", ["link", "join"])
def test_a_strangers_results_cannot_reach_the_runners_files(github, tmp_path, way):
    base = github.commit({"data/m.jsonl": GOOD})
    (tmp_path / "private.jsonl").write_text(GOOD)
    if way == "link":
        (github.origin / "data/n.jsonl").symlink_to(tmp_path / "private.jsonl")
    else:
        github.write("data/calibreport.toml", f"join = '{tmp_path / 'private.jsonl'}'")
    assert_not_judged(target(github, base, github.commit()), "outside the repository")


@pytest.mark.parametrize("data", ["data", "data/hard/m.jsonl"])
def test_results_that_moved_are_followed(github, data):
    base = github.commit({"old/place/hard/m.jsonl": GOOD})
    shutil.rmtree(github.origin / "old")
    head = github.commit({"data/hard/m.jsonl": BAD})
    assert_caught(github.pull_request(base, head, data=data, **GATE))


def test_results_that_moved_and_were_renamed_do_not_pass_as_new(github):
    base = github.commit({"old/m.jsonl": GOOD})
    shutil.rmtree(github.origin / "old")
    head = github.commit({"data/n.jsonl": BAD})
    assert_not_judged(github.pull_request(base, head, **GATE), "removed elsewhere")


@pytest.mark.parametrize("committed", [{}, {"data/other.jsonl": GOOD}, {".gitignore": "data"}])
def test_results_that_are_not_committed_do_not_pass_as_new(github, committed):
    def evaluate(checkout):
        github.write("data/m.jsonl", BAD, checkout)

    commits = github.commit(committed), github.commit()
    assert_not_judged(github.pull_request(*commits, then=evaluate, **GATE), "not committed")


def test_results_outside_any_checkout_do_not_pass_as_new(github, tmp_path):
    github.write("made/m.jsonl", BAD, tmp_path)
    job = github.pull_request(github.commit(), github.commit(), data="../made", **GATE)
    assert_not_judged(job, "not in a git checkout")


@pytest.mark.parametrize(
    ("settings", "inputs"),
    [
        ("data/calibreport.toml", {}),
        ("data/calibreport.toml", {"data": "data/m.jsonl"}),
        ("ci/read.toml", {"read_options": "--config ci/read.toml"}),
        ("ci/read.toml", {"read_options": "--config=./ci/read.toml"}),
    ],
)
def test_each_side_is_read_with_its_own_settings(github, settings, inputs):
    notes = {settings.rpartition("/")[0] + "/notes.md": "Simulated"}
    base = github.commit({"data/m.jsonl": GOOD, settings: 'notes = "notes.md"'} | notes)
    head = github.commit({settings: 'grade = {true = "incorrect", false = "correct"}'})
    assert_caught(github.pull_request(base, head, **inputs, **GATE))
    assert_caught(target(github, base, head, **inputs))


def test_settings_that_the_base_lacks_are_taken_from_the_head(github):
    base = github.commit({"data/m.jsonl": GOOD.replace("correct", "hit")})
    files = {"data/m.jsonl": BAD.replace("correct", "hit"), "read.toml": 'field.correct = "hit"'}
    job = github.pull_request(base, github.commit(files), read_options="--config read.toml", **GATE)
    assert_caught(job)
