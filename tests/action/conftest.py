"""A stand-in for GitHub: its comments API on loopback, and a runner for the action's steps."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BOT = {"login": "github-actions[bot]", "type": "Bot"}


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
        if self.headers["Authorization"] != "Bearer writer":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        self.server.comments[index : index + 1] = [{"id": index, "body": body, "user": BOT}]
        return self.reply(status, self.server.comments[index])

    def reply(self, status, content):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


class Job:
    """Runs the action's shell steps, and records the steps that would use other actions."""

    def __init__(self, folder, api_url, event, inputs):
        self.folder, self.log, self.used = folder, "", []
        self.values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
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
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=checkout,
                env=self.environment | self.fill(step["env"]),
                capture_output=True,
                text=True,
            )
            self.log, self.status = self.log + done.stdout + done.stderr, done.returncode
            if self.status:
                break
            for line in (self.folder / "output").read_text().splitlines():
                name, _, value = line.partition("=")
                self.values[f"steps.{step['id']}.outputs.{name}"] = value
        return self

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


class GitHub:
    def __init__(self, folder, server):
        self.folder, self.server, self.jobs = folder, server, 0
        self.origin = folder / "origin"
        self.origin.mkdir()
        self.git("init", "-q", "-b", "main")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")

    @property
    def comments(self):
        return self.server.comments

    def git(self, *arguments, cwd=None):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *who, "-c", "commit.gpgsign=false", *map(str, arguments)]
        return subprocess.check_output(command, cwd=cwd or self.origin, text=True).strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Results")
        return self.git("rev-parse", "HEAD")

    def pull_request(self, base, head, source="lab/evals", **inputs):
        sides = {"base": {"sha": base}, "head": {"sha": head, "repo": {"full_name": source}}}
        return self.job({"pull_request": {"number": 7, **sides}}, **inputs)

    def job(self, event, token="writer", **inputs):
        """With a shallow clone of the origin's last commit, as actions/checkout makes."""
        self.jobs += 1
        self.checkout = self.folder / f"checkout-{self.jobs}"
        self.git("clone", "-q", "--depth=1", self.origin.as_uri(), self.checkout)
        url = f"http://127.0.0.1:{self.server.server_port}"
        job = Job(self.folder / f"job-{self.jobs}", url, event, inputs | {"token": token})
        return job.run(self.checkout)


@pytest.fixture
def github(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.comments = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield GitHub(tmp_path, server)
        server.shutdown()
