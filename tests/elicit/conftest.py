import json
import math
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request["text"] = request["messages"][-1]["content"]
        with self.server.lock:
            self.server.requests.append(request)
        reply = self.server.respond(request)
        if isinstance(reply, int | tuple):
            status, code = reply if isinstance(reply, tuple) else (reply, None)
            self.send(status, {"error": {"message": f"scripted {status}", "code": code}})
        else:
            self.send(200, completion(**({"text": reply} if isinstance(reply, str) else reply)))

    def send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def completion(text=None, tokens=None, finish="stop", **more):
    """A chat completion of some text, or of tokens, each a dict that starts with the one taken."""
    logprobs = None
    if tokens:
        places = [
            [{"token": t, "logprob": math.log(p) if p else None} for t, p in top.items()]
            for top in tokens
        ]
        logprobs = {"content": [{**place[0], "top_logprobs": place} for place in places]}
        text = text or "".join(place[0]["token"] for place in places)
    message = {"role": "assistant", "content": text, **more}
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [
            {"index": 0, "message": message, "finish_reason": finish, "logprobs": logprobs}
        ],
        "usage": {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 13},
    }


class Server(ThreadingHTTPServer):
    """Speaks OpenAI's chat API. `respond` gives text, an HTTP status, or `completion`'s options."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.lock = [], threading.Lock()
        self.respond = lambda _: "Explanation: known.\nExact Answer: Lima\nConfidence: 80%"

    def handle_error(self, *_):
        """Killed clients leave broken pipes."""


@pytest.fixture
def state_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def server(state_home, monkeypatch):
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in list(os.environ):
            if name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(state_home))
        monkeypatch.setenv("XDG_STATE_HOME", str(state_home / "state"))
        monkeypatch.setenv("XDG_DATA_HOME", str(state_home / "data"))
        monkeypatch.setenv("LOCAL_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("LOCAL_API_KEY", "unused")
        yield server
        server.shutdown()


class Bench:
    """A question file, an output file and the command between them."""

    def __init__(self, cli, write_rows):
        self._cli, self._write_rows = cli, write_rows
        self.ask(
            {"id": "q1", "question": "Capital of Peru?", "answer": "Lima"},
            {"id": "q2", "question": "Capital of Norway?", "answer": "Oslo"},
        )
        self.output = self.questions.parent / "results" / "m.jsonl"

    def ask(self, *questions):
        self.questions = self._write_rows("capitals.jsonl", questions)

    def ask_many(self, count):
        self.ask(*({"id": n, "question": f"No. {n}?", "answer": "Lima"} for n in range(count)))

    def command(self, *options):
        return ["run", self.questions, "--model", "openai-api/local/m", "-o", self.output, *options]

    def run(self, *options):
        return self._cli(*self.command(*options))

    def rows(self):
        return [json.loads(line) for line in self.output.read_text().splitlines()]

    def results(self, variant="standard/stated"):
        rows = self.rows()
        return [(row["correct"], row["confidence"]) for row in rows if row["variant"] == variant]


@pytest.fixture
def bench(server, cli, write_rows):
    return Bench(cli, write_rows)
