"""A stand-in for GitHub: its comments API on loopback, and a runner for the action's steps."""

import importlib
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import chdir
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from click.testing import CliRunner

from calibreport.cli import main

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BOT = {"login": "github-actions[bot]", "type": "Bot"}
GIT_SETTINGS = """
[user]
name = test
email = test@example.com
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[protocol "file"]
allow = always
"""


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != "/repos/lab/evals/issues/7/comments":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        query = {key: int(values[0]) for key, values in parse_qs(url.query).items()}
        start = (query["page"] - 1) * query["per_page"]
        return self.reply(200, self.server.comments[start : start + query["per_page"]])

    def do_POST(self):
        assert self.path == "/repos/lab/evals/issues/7/comments"
        self.write(len(self.server.comments), 201)

    def do_PATCH(self):
        self.write(int(self.path.removeprefix("/repos/lab/evals/issues/comments/")), 200)

    def write(self, index, status):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.server.refusals:
            return self.reply(*self.server.refusals.pop())
        if self.headers["Authorization"] != "Bearer writer":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        self.server.comments[index : index + 1] = [{"id": index, "body": body, "user": BOT}]
        return self.reply(status, self.server.comments[index])

    def reply(self, status, content, headers=()):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


class Job:
    """Runs the action's shell steps, and records the steps that would use other actions."""

    def __init__(self, folder, api_url, name, event, inputs):
        self.folder, self.log, self.used = folder, "", []
        self.values = {f"inputs.{key}": spec["default"] for key, spec in ACTION["inputs"].items()}
        self.values |= {f"inputs.{k.replace('_', '-')}": v for k, v in inputs.items()}
        # The project is installed already, so its Python stands in for the install step's.
        python = folder / "calibreport-venv/bin/python"
        python.parent.mkdir(parents=True)
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
        python.chmod(0o755)
        (folder / "event.json").write_text(json.dumps(event))
        self.environment = os.environ | {
            "RUNNER_TEMP": str(folder),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": api_url,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_REPOSITORY": "lab/evals",
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
            "no_proxy": "127.0.0.1",
        }

    @property
    def summary(self):
        return (self.folder / "summary").read_text()

    def run(self, checkout):
        for step in ACTION["runs"]["steps"]:
            if step.get("id") in ("python", "install") or not self.holds(step.get("if")):
                continue
            if "uses" in step:
                self.used.append((step["uses"].split("@")[0], self.fill(step["with"])))
                continue
            (self.folder / "output").write_text("")
            self.run_step(step, checkout, self.environment | self.fill(step["env"]))
            if self.status:
                break
            for line in (self.folder / "output").read_text().splitlines():
                name, _, value = line.partition("=")
                self.values[f"steps.{step['id']}.outputs.{name}"] = value
        return self

    def run_step(self, step, checkout, environment):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=checkout, env=environment, capture_output=True, text=True
        )
        self.log, self.status = self.log + done.stdout + done.stderr, done.returncode

    def holds(self, condition):
        tests = [part.split() for part in condition.split("&&")] if condition else []
        return all(
            (self.values.get(name, "") == value.strip("'")) == (operator == "==")
            for name, operator, value in tests
        )

    def fill(self, mapping):
        return {
            key: re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.values.get(found[1], ""), value)
            for key, value in mapping.items()
        }


class QuickJob(Job):
    """Runs the report in this process, with no page drawn and no comment. Git is still real."""

    def run_step(self, step, checkout, environment):
        self.status = int(environment["STATUS"]) if step["id"] == "verdict" else 0
        if step["id"] != "report":
            return
        with pytest.MonkeyPatch.context() as patch, chdir(checkout):
            patch.syspath_prepend(ROOT / "action")
            report = importlib.import_module("report")
            patch.setattr(report, "calibreport", self.calibreport)
            for name, value in environment.items():
                patch.setenv(name, value)
            report.main()

    def calibreport(self, *arguments, folder):
        command, *rest = map(str, arguments)
        if command == "build":
            site = Path(rest.pop(rest.index("-o") + 1))
            rest[rest.index("-o")] = "--format=json"
        with chdir(folder):
            words = ["metrics" if command == "build" else command, *rest]
            done = CliRunner().invoke(main, words, catch_exceptions=False)
        if command == "build" and done.exit_code == 0:
            site.mkdir()
            (site / "metrics.json").write_text(done.stdout)
        self.log += done.stderr
        return done.exit_code, done.stdout


class GitHub:
    def __init__(self, folder, server):
        self.folder, self.server, self.jobs, self.runner = folder, server, 0, QuickJob
        self.origin = self.new_repository("origin")

    @property
    def comments(self):
        return self.server.comments

    def git(self, *arguments, cwd=None):
        command = ["git", *map(str, arguments)]
        return subprocess.check_output(command, cwd=cwd or self.origin, text=True).strip()

    def new_repository(self, name):
        self.git("init", "-q", "-b", "main", name, cwd=self.folder)
        return self.folder / name

    def write(self, name, text, repository=None):
        path = (repository or self.origin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def commit(self, files=None, repository=None):
        for name, text in (files or {}).items():
            self.write(name, text, repository)
        self.git("add", "-A", cwd=repository)
        self.git("commit", "-q", "--allow-empty", "-m", "Results", cwd=repository)
        return self.git("rev-parse", "HEAD", cwd=repository)

    def pull_request(self, base, head, source="lab/evals", on="pull_request", **inputs):
        sides = {"base": {"sha": base}, "head": {"sha": head, "repo": {"full_name": source}}}
        return self.job(on, {"pull_request": {"number": 7, **sides}}, **inputs)

    def job(self, on, event, clone=("--depth=1",), path="", then=None, token="writer", **inputs):
        """In a clone of the origin's branch, as actions/checkout makes, and after `then`."""
        self.jobs += 1
        workspace = self.folder / f"workspace-{self.jobs}"
        self.checkout = workspace / path
        self.git("clone", "-q", *clone, self.origin.as_uri(), self.checkout)
        if then:
            then(self.checkout)
        url = f"http://127.0.0.1:{self.server.server_port}"
        inputs |= {"token": token}
        return self.runner(self.folder / f"job-{self.jobs}", url, on, event, inputs).run(workspace)


@pytest.fixture
def github(tmp_path, monkeypatch):
    (tmp_path / "gitconfig").write_text(GIT_SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.comments, server.refusals = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield GitHub(tmp_path, server)
        server.shutdown()


@pytest.fixture
def whole(github):
    """GitHub, with every step run as on a runner."""
    github.runner = Job
    return github
