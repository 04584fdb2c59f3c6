"""Build the site, compare it with a pull request's base, and write the job summary.

The outputs are `site`, `comment` (a file) and `status`, which the last step exits with.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BAD_INPUT, GATE_FAILED = 2, 3
SUMMARY_BYTES = 1_000_000  # GitHub drops a summary that is over 1 MiB.
BASE_UNREADABLE = "**The base branch's results could not be read.** The job's log says why.\n"
UNREADABLE = "### Calibration: the results could not be read\n\nThe job's log says why.\n"


def main() -> None:
    work = Path(tempfile.mkdtemp(prefix="calibreport-", dir=os.environ["RUNNER_TEMP"]))
    data, site = Path(os.environ["INPUT_DATA"]).absolute(), work / "site"
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    reading = shlex.split(os.environ["INPUT_READ_OPTIONS"])
    shaping = shlex.split(os.environ["INPUT_REPORT_OPTIONS"])
    gates = options("max-calibration-error", "min-accuracy")

    status, summary = calibreport("build", data, "-o", site, *reading, *shaping)
    outputs = {"site": site} if status == 0 else {}
    if status == 0 and "pull_request" in event:
        gates += options("tolerance") + ["--fail-on-regression"] * is_on("fail-on-regression")
        base = check_out(base_commit(event["pull_request"]), data, work)
        status, summary = compare(base, data, [*reading, *gates], work)
    elif status == 0:
        status, summary = calibreport(
            "metrics", data, "--format=markdown", *reading, *shaping, *gates
        )
    if status not in (0, GATE_FAILED):
        summary = UNREADABLE

    if "pull_request" in event:
        outputs["comment"] = work / "comment.md"
        outputs["comment"].write_text(summary, encoding="utf-8")
    append("GITHUB_STEP_SUMMARY", shortened(summary))
    append("GITHUB_OUTPUT", "".join(f"{k}={v}\n" for k, v in {**outputs, "status": status}.items()))


def compare(base: Path, data: Path, arguments: list[str], work: Path) -> tuple[int, str]:
    """A broken base must not block the pull request that mends it."""
    status, summary = calibreport("compare", base, data, "--allow-empty-base", *arguments)
    if status != BAD_INPUT:
        return status, summary
    nothing = tempfile.mkdtemp(dir=work)
    status, summary = calibreport("compare", nothing, data, "--allow-empty-base", *arguments)
    return status, f"{summary}\n{BASE_UNREADABLE}"


def given(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def options(*names: str) -> list[str]:
    return [f"--{name}={given(name)}" for name in names if given(name)]


def is_on(name: str) -> bool:
    """A misspelt value must not switch a gate off."""
    if given(name).lower() not in ("true", "false"):
        sys.exit(f"The input {name} is {given(name)!r}; it must be true or false.")
    return given(name).lower() == "true"


def calibreport(*arguments: str | Path) -> tuple[int, str]:
    command = [sys.executable, "-P", "-X", "utf8", "-m", "calibreport", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    return done.returncode, done.stdout


def git(*arguments: str | Path, **environment: str) -> str:
    command = ["git", "--literal-pathspecs", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit("The base's results could not be had from git. Is the repository checked out?")
    return done.stdout


def base_commit(pull_request: dict[str, Any]) -> str:
    """The commit that the checked-out merge was made on, which can be newer than the event's."""
    header = git("cat-file", "commit", "HEAD").partition("\n\n")[0].splitlines()
    parents = [line.removeprefix("parent ") for line in header if line.startswith("parent ")]
    is_test_merge = parents[1:] == [pull_request["head"]["sha"]]
    commit: str = parents[0] if is_test_merge else pull_request["base"]["sha"]
    if subprocess.run(["git", "cat-file", "-e", commit], stderr=subprocess.DEVNULL).returncode:
        git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", commit)
    return commit


def check_out(commit: str, data: Path, work: Path) -> Path:
    """The data as it was at `commit`, or an empty folder if there was none."""
    tree, root = work / "base", Path(git("rev-parse", "--show-toplevel").rstrip("\n")).resolve()
    tree.mkdir()
    if not data.resolve().is_relative_to(root):
        return tree
    path = data.resolve().relative_to(root)
    if not git("-C", root, "ls-tree", commit, "--", path):
        return tree
    paths = [path]
    if git("-C", root, "ls-tree", commit, "--", path.parent / "calibreport.toml"):
        paths.append(path.parent / "calibreport.toml")
    # With an index of its own, this leaves the job's checkout as it was.
    index = str(work / "index")
    git(
        "-C",
        root,
        f"--work-tree={tree}",
        "checkout",
        "-q",
        commit,
        "--",
        *paths,
        GIT_INDEX_FILE=index,
    )
    return tree / path


def shortened(summary: str) -> str:
    encoded = summary.encode()
    if len(encoded) <= SUMMARY_BYTES:
        return summary
    whole_lines = encoded[:SUMMARY_BYTES].rpartition(b"\n")[0].decode()
    return f"{whole_lines}\n\n*The rest is in the uploaded site.*\n"


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    main()
