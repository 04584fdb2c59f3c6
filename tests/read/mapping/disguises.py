"""A known table of simulated answers, disguised in the ways in which people keep results."""

import csv
import json
import math
import random
import re

MODELS = ["gpt-4.1", "llama3", "claude", "Qwen2.5-7B", "mistral", "o3"]
GRADES = ["correct", "is_correct", "isCorrect", "Correct?", "acc", "exact_match", "passed", "score"]
GRADES += ["answer_correct", "greedy_correct", "hit", "ok", "right", "solved", "richtig", "result"]
ERRORS = ["has_error", "wrong", "is_incorrect", "hallucinated", "falsch", "not_correct"]
CONFIDENCES = ["confidence", "Confidence (%)", "conf", "confidenceScore", "verbal_conf", "prob"]
CONFIDENCES += ["certainty", "p_true", "belief", "max_prob", "sicherheit", "self_confidence"]
GUESSES = ["pred", "prediction", "model_answer", "Predicted Label", "y_pred", "choice", "guess"]
KEYS = ["gold", "label", "correct_answer", "ground_truth", "y_true", "target", "Expected", "answer"]
LABELS = ["label", "outcome", "y", "resolution", "ground_truth", "human_label", "is_spam", "actual"]
SHARES = ["p", "prob", "p_yes", "probability", "y_score", "forecast", "pred_proba", "confidence"]
IDS = ["id", "question_id", "qid", "puzzle_id", "problemId", "item_uid", "question", "prompt"]
FLAGS = [(1, 0), (True, False), ("yes", "no"), ("TRUE", "FALSE"), (1.0, 0.0)]
CHOICES = [list("ABCD"), [0, 1, 2, 3], ["cat", "dog", "fox"], ["entails", "neutral", "opposes"]]
DECOYS = {
    "latency": lambda r: r.random(),
    "cost_usd": lambda r: r.random() / 100,
    "temperature": lambda r: 0.7,
    "top_p": lambda r: 0.95,
    "output_tokens": lambda r: r.randrange(5, 99),
    "difficulty": lambda r: r.random(),
    "subject": lambda r: r.choice(["law", "art", "maths"]),
    "split": lambda r: r.choice(["dev", "test"]),
    "format_correct": lambda r: r.random() < 0.8,
    "parse_ok": lambda r: r.random() < 0.9,
    "cached": lambda r: r.random() < 0.5,
    "has_confidence": lambda r: True,
    "confidence_threshold": lambda r: 0.5,
    "conf_latency_ms": lambda r: r.randrange(20, 90),
    "mean_acc": lambda r: r.random(),
    "n_correct": lambda r: r.randrange(4),
    "http.success": lambda r: True,
    "http.status": lambda r: 200,
    "retrieval.score": lambda r: r.random(),
    "ocr.confidence": lambda r: r.random(),
    "judge.model": lambda r: r.choice(["j1", "j2"]),
    "metadata.condition": lambda r: r.choice(["flu", "gout"]),
    "run_id": lambda r: "r-17",
    "request_id": lambda r: f"req{r.getrandbits(40)}",
    "notes": lambda r: r.choice(["", "", "checked twice"]),
    "error": lambda r: None,
}


class Disguise:
    """`rows` hold the table, and `expected` the figures of each of its runs."""

    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.size, self.repeats = r.choice([40, 60, 150]), r.choice([1, 1, 1, 3])
        self.flag, self.choices = r.choice(FLAGS), r.choice(CHOICES)
        self.layout = r.choice(["one", "one", "long", "wide"])
        kinds = [self._graded, self._graded, self._matched, self._binary, self._classes]
        self.kind = r.choice(kinds[:-1] if self.layout == "wide" else kinds)
        self.truths = [r.random() for _ in range(self.size)]
        self.style = r.random()  # It seeds the choices that every row makes alike.
        self.expected, self.rows = [], []
        models = r.sample(MODELS, 1 if self.layout == "one" else r.choice([2, 3]))
        self._arrange({model: self._run() for model in models})
        for name in r.sample(sorted(DECOYS), r.randrange(7)):
            for row in self.rows:
                row[name] = DECOYS[name](r)

    def _run(self):
        """Each answer's fields: those of the question, and those of the model."""
        made = [
            self.kind(random.Random(self.style), truth, self.random.randrange(11, 20) / 20)
            for truth in self.truths
            for _ in range(self.repeats)
        ]
        self.expected.append((sorted((int(right), p) for right, p, _, _ in made), self.size))
        return [(shared, own) for _, _, shared, own in made]

    def _confidence(self, style, p):
        name = style.choice(CONFIDENCES)
        forms = [p, p, round(100 * p), f"{100 * p:.0f}%"]
        if style.random() < 0.1:
            return {style.choice(["logprob", "answer_log_prob", "confidence"]): math.log(p)}
        return {name: style.choice(forms)}

    def _graded(self, style, truth, p):
        right = self.random.random() < p
        is_error = style.random() < 0.2
        grade = {style.choice(ERRORS if is_error else GRADES): self.flag[right == is_error]}
        return right, p, {}, grade | self._confidence(style, p)

    def _guess(self, truth, p):
        key = int(truth * len(self.choices))
        others = [n for n in range(len(self.choices)) if n != key]
        return key, key if self.random.random() < p else self.random.choice(others)

    def _matched(self, style, truth, p):
        key, guess = self._guess(truth, p)
        name = style.choice(KEYS)
        is_position = name != "answer" and style.random() < 0.2
        own = {style.choice(GUESSES): self.choices[guess], **self._confidence(style, p)}
        return key == guess, p, {name: key if is_position else self.choices[key]}, own

    def _binary(self, style, truth, p):
        right, label = self.random.random() < p, truth < 0.5
        share = round(p if right == label else 1 - p, 2)
        words = style.choice([self.flag, self.flag, ("spam", "ham")])
        own = {style.choice(SHARES): share}
        if style.random() < 0.4:
            own[style.choice(GUESSES)] = words[share < 0.5]
        return right, p, {style.choice(LABELS): words[not label]}, own

    def _classes(self, style, truth, p):
        key, guess = self._guess(truth, p)
        rest = (1 - p) / (len(self.choices) - 1)
        shares = {str(c): p if n == guess else rest for n, c in enumerate(self.choices)}
        own = style.choice(
            [
                {"probs": list(shares.values())},
                {"scores": shares},
                {"logprobs": {c: math.log(share) for c, share in shares.items()}},
                {f"prob_{c}": share for c, share in shares.items()},
                {f"{c}_conf": share for c, share in shares.items()},
            ]
        )
        return key == guess, p, {style.choice(KEYS): self.choices[key]}, own

    def _arrange(self, runs):
        r = self.random
        id_field = r.choice(IDS if self.repeats > 1 else [*IDS, None])
        is_exact = id_field in ("id", "question_id", "qid")
        attempt = r.choice(["attempt", "trial", "seed", *[None] * (not is_exact)])
        model_field = r.choice(["model", "Model Name", "llm", "config.model", "engine", "system"])
        model_field = model_field if id_field else "model"
        # One paste settles the fields. Runs and attempts under unknown names take one more each.
        self.pastes = 1 + (self.layout == "long" and model_field in ("engine", "system"))
        self.pastes += self.repeats > 1 and attempt == "seed" and is_exact
        pattern = r.choice(["{1}_{0}", "{0}_{1}", "{0}.{1}", "results.{0}.{1}", "{0} {1}"])
        place = r.choice(["", "", "", "result.", "eval.", "output."])
        for n in range(self.size * self.repeats):
            question, turn = divmod(n, self.repeats)
            text = f"What is item {question}?" if id_field in ("question", "prompt") else question
            row = {id_field: text} if id_field else {}
            row |= {attempt: 41 + turn} if attempt and self.repeats > 1 else {}
            for model, answers in runs.items():
                shared, own = answers[n]
                if self.layout == "wide":
                    row |= shared | {pattern.format(model, k): value for k, value in own.items()}
                    continue
                name = {model_field: model} if self.layout == "long" else {}
                self.rows.append(row | name | shared | {place + k: v for k, v in own.items()})
            self.rows += [row] * (self.layout == "wide")

    def write(self, folder):
        r, names = self.random, list(self.rows[0])
        r.shuffle(names)
        rows = [{name: row[name] for name in names} for row in self.rows]
        rows = r.choice([rows, r.sample(rows, len(rows))])
        path = folder / f"results.{r.choice(['csv', 'tsv', 'jsonl', 'json'])}"
        with path.open("w", newline="") as file:
            if path.suffix == ".jsonl":
                file.writelines(json.dumps(_nested(row)) + "\n" for row in rows)
            elif path.suffix == ".json":
                objects = list(map(_nested, rows))
                json.dump(r.choice([objects, {"accuracy": 0.5, "items": objects}]), file)
            else:
                writer = csv.DictWriter(
                    file, names, delimiter="," if path.suffix == ".csv" else "\t"
                )
                writer.writeheader()
                writer.writerows(rows)
        return path


def _nested(row):
    nested = {}
    for name, value in row.items():
        *parents, last = re.split(r"(?<!\d)\.|\.(?!\d)", name)
        holder = nested
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[last] = value
    return nested
