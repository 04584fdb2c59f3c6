"""The manual's examples run and print what it shows, its links resolve, and it names everything.

`sh` and `python` blocks are run in order, in a folder that holds the demo's data. A `text` block
that comes next is an excerpt of the output. `bash` blocks need more than that folder, such as a
network, so only their options are checked.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt

import calibreport
from calibreport.cli import main
from calibreport.read.sources.config import load_config
from tests.simulated import stated

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")])
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(text, *languages):
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence"]
    return [(fence.info, fence.content) for fence in fences if fence.info in languages]


def examples(page):
    """Each block that can run, with the output that is shown for it."""
    parts = [
        (token.info, token.content)
        for token in MarkdownIt().parse(page.read_text(encoding="utf-8"))
        if token.type in ("fence", "heading_open")
    ]
    return [
        (language, code, shown if following == "text" else "")
        for (language, code), (following, shown) in pairwise([*parts, ("", "")])
        if language in ("sh", "python")
    ]


def is_excerpt(shown, printed):
    """Spacing is free, and `...` stands for anything."""
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return re.search(".*".join(pieces), " ".join(printed.split())) is not None


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code, shown in examples(page):
        done = subprocess.run(
            ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{code}\n{done.stdout}"
        assert is_excerpt(shown, done.stdout), f"{shown}\nis not in\n{done.stdout}"


def flags(command):
    return {flag for parameter in main.commands[command].params for flag in parameter.opts}


def test_commands_that_cannot_run_here_use_real_options():
    lines = [line for _, code in blocks(MANUAL, "bash") for line in code.splitlines()]
    commands = [shlex.split(line) for line in lines if line.startswith("calibreport ")]
    assert commands
    for _, command, *words in commands:
        assert {word for word in words if word.startswith("-")} <= flags(command)


def words_in_code(*pages):
    text = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in pages)
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", text))))


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_the_reference_has_every_command_and_option():
    options = {flag for name in main.commands for flag in flags(name) if flag.startswith("--")}
    assert {*main.commands, *options} - words_in_code("reference.md") == set()


def test_the_reference_has_every_python_name():
    kinds = (getattr(calibreport, name) for name in calibreport.__all__)
    classes = [kind for kind in kinds if isinstance(kind, type) and not issubclass(kind, Exception)]
    owners = [*classes, calibreport.check(ROOT / "data/easy")]
    members = {name for owner in owners for name in dir(owner) if not name.startswith("_")}
    assert {*calibreport.__all__, *members} - words_in_code("reference.md") == set()


def test_the_reference_has_every_file_and_json_key(tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        row | {"topic": f"topic {index % 2}"}
        for benchmark, gap in {"easy": 0, "hard": 0.4}.items()
        for step in range(3)
        for index, row in enumerate(
            stated(gap).rows(rng, 300, model="m", benchmark=benchmark, variant=f"step {step}")
        )
    )
    report = json.loads(calibreport.build(rows, tmp_path / "a", by="topic", examples=1).to_json())
    changes = calibreport.compare(rows, rows[150:], tmp_path / "b", fail_on_regression=True)
    assert all(report[part] for part in ("leaders", "transfer", "suspect_questions", "trends"))
    keys = {
        key.removesuffix("_interval") for key in keys_in([report, json.loads(changes.to_json())])
    }
    assert keys - words_in_code("reference.md", "metrics.md") == set()
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert {path.name for path in tmp_path.glob("*/*") if f"`{path.name}" not in reference} == set()


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(linked) == {page.name for page in ROOT.glob("docs/*.md")}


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
