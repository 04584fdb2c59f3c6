"""The simulated results and the scripted model behind the stored files."""

import json
import math
import random
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

PORT = 18431
"""Fixed, because a kept reply is reused only for the same server address."""

SERVER_VARIABLES = {
    "LOCAL_BASE_URL": f"http://127.0.0.1:{PORT}/v1",
    "LOCAL_API_KEY": "unused",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}
RUN = [
    *("run", "questions.jsonl", "--model", "openai-api/local/simulated", "-o", "results.jsonl"),
    *("--judge", "openai-api/local/simulated-judge", "--attempts", "2", "--keep", "topic"),
    *("-S", "temperature=0.7", "-S", "max_retries=0"),
]
QUESTIONS = [
    {"id": "q1", "question": "Capital of Peru?", "answer": "Lima", "topic": "places"},
    {"id": "q2", "question": "Capital of Norway?", "answer": "Oslo", "topic": "places"},
    {"question": "Largest planet?", "choices": ["Mars", "Jupiter"], "answer": "B", "topic": "sky"},
]
SETTINGS = """\
title = "Simulated results"
notes = "Every row here is *simulated*."
duplicates = "last"
skip_invalid = true

[names]
"sim/modest" = "Simulated modest"
quiz = "Simulated quiz"

[files."survey.csv"]
field = { correct = "hit", confidence = "belief" }
set = { model = "sim/survey", benchmark = "quiz" }
grade = { A = "correct", B = "incorrect", C = "not_attempted", D = "ungraded" }
scale = 10
ungraded = "wrong"

[files."sim-guesser/*.csv"]
layout = "{model}/{benchmark}"
match = ["guess", "label"]
missing_confidence = 100
questions = 45

[files."marks.jsonl"]
pass_mark = 0.5
"""


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def results():
    """Text by file name: native rows with every field, and files that need every setting."""
    draw = random.Random(1)

    def answers(count, excess=0):
        for number in range(count):
            chance = draw.choice([30, 45, 60, 75])
            yield number, draw.random() < chance / 100, chance + excess

    def topic(number):
        return ("law", "art")[number % 2]

    def native(model, variant, attempts=(None,), excess=0):
        return [
            {"model": model, "benchmark": "quiz", "variant": variant, "id": f"q{n}"}
            | ({"attempt": attempt} if attempt else {})
            | {"correct": right, "confidence": stated, "topic": topic(n)}
            for attempt in attempts
            for n, right, stated in answers(60, excess)
        ]

    modest = native("sim/modest", "plain") + native("sim/modest", "urged", excess=20)
    bold = native("sim/bold", "plain", attempts=(1, 2), excess=25)
    bold[0] |= {"correct": "not_attempted", "confidence": None}
    bold[1] |= {"correct": None}
    bold[2] |= {"correct": "presumed_wrong", "confidence": None}
    bold[3] |= {"confidence": None, "recorded_confidence": 100}
    marks = [
        {"model": "sim/marked", "benchmark": "quiz", "id": f"q{n}", "topic": topic(n)}
        | {"correct": 0.75 if right else 0.25, "confidence": stated / 100}
        for n, right, stated in answers(40)
    ]
    survey = [
        f"q{n},{'CD'[n] if n < 2 else 'BA'[right]},{stated / 10},{topic(n)}\n"
        for n, right, stated in answers(40)
    ]
    guesses = [
        f"q{n},{'XY'[right]},Y,{stated if n else ''},{topic(n)}\n"
        for n, right, stated in answers(40)
    ]
    return {
        "calibreport.toml": SETTINGS,
        "modest.jsonl": jsonl(modest),
        "bold.jsonl": jsonl(bold),
        "marks.jsonl": jsonl([*marks, marks[0] | {"confidence": 0.1}]) + "{cut off\n",
        "survey.csv": "".join(["id,hit,belief,topic\n", *survey]),
        "sim-guesser/quiz.csv": "".join(["id,guess,label,confidence,topic\n", *guesses]),
    }


def _choice(request):
    asked, logprobs = request["messages"][-1]["content"], None
    if "judge" in request["model"]:
        text = f"Verdict: {'incorrect' if 'Norway' in asked else 'correct'}"
    elif request.get("logprobs"):
        tops = [{"Exact Answer:": 1}, {" B": 0.75, " A": 0.25}, {"\nConfidence: 70%": 1}]
        places = [[{"token": t, "logprob": math.log(p)} for t, p in top.items()] for top in tops]
        logprobs = {"content": [{**place[0], "top_logprobs": place} for place in places]}
        text = "".join(place[0]["token"] for place in places)
    else:
        text = "Explanation: simulated.\nExact Answer: the city of Lima\nConfidence: 80%"
    message = {"role": "assistant", "content": text}
    return {"index": 0, "message": message, "finish_reason": "stop", "logprobs": logprobs}


@contextmanager
def scripted_model():
    """Serve OpenAI's chat API on the loopback address, and give the list of requests so far."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "simulated"}
            usage = {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 13}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            reply |= {"choices": [_choice(requests[-1])], "usage": usage}
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", PORT), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield requests
        finally:
            server.shutdown()
