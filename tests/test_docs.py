"""The manual's examples run, its links resolve, and it names every option.

`sh` and `python` blocks are run in order, in a folder that holds the demo's data. `bash` blocks
need more than that, such as a network, so only their options are checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

import calibreport
from calibreport.cli import main
from calibreport.read.sources.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")])
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(text, *languages):
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence"]
    return [(fence.info, fence.content) for fence in fences if fence.info in languages]


def runnable(page):
    return blocks(page.read_text(encoding="utf-8"), "sh", "python")


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in runnable(page):
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def flags(command):
    return {flag for parameter in main.commands[command].params for flag in parameter.opts}


def test_commands_that_cannot_run_here_use_real_options():
    lines = [line for _, code in blocks(MANUAL, "bash") for line in code.splitlines()]
    commands = [shlex.split(line) for line in lines if line.startswith("calibreport ")]
    assert commands
    for _, command, *words in commands:
        assert {word for word in words if word.startswith("-")} <= flags(command)


def test_every_option_key_and_python_name_is_documented():
    analysis = calibreport.analyse(ROOT / "data")
    options = {flag for name in main.commands for flag in flags(name) if flag.startswith("--")}
    columns = {re.sub("_(low|high)$", "", name) for name in analysis.metrics}
    names = {
        name for kind in (analysis, calibreport.Changes) for name in dir(kind) if name[0] != "_"
    }
    wanted = options | {f"`{name}" for name in (*columns, *names, *calibreport.__all__)}
    assert {word for word in wanted if word not in MANUAL} == set()


def test_workflows_use_the_actions_inputs():
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert all(f"`{name}`" in MANUAL for name in inputs)
    jobs = [
        job for _, text in blocks(MANUAL, "yaml") for job in yaml.safe_load(text)["jobs"].values()
    ]
    used = {name for job in jobs for step in job["steps"] for name in step.get("with", {})}
    assert used
    assert used <= set(inputs)


def test_settings_files_load(tmp_path):
    for _, text in blocks(MANUAL, "toml"):
        (tmp_path / "calibreport.toml").write_text(text, encoding="utf-8")
        assert load_config(tmp_path / "calibreport.toml").presentation.title


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
