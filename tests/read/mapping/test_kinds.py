"""Awkward files of every kind that the manual names, made from two runs of simulated answers."""

import json
import math
import random

import pandas as pd
import pytest

from tests.read.mapping.offers import offers_in, outcome, rank_of

N = 60
draw = random.Random(1)
P, Q = ([draw.randrange(11, 20) / 20 for _ in range(N)] for _ in "pq")
OK, OK2 = ([draw.random() < p for p in shares] for shares in (P, Q))
PCT, PCT2 = ([round(100 * p) for p in shares] for shares in (P, Q))
IDS, KEYS = list(range(N)), [draw.randrange(4) for _ in range(N)]
YES = [draw.random() < 0.5 for _ in range(N)]
SAID_YES = [yes == ok for yes, ok in zip(YES, OK, strict=True)]
P_YES = [round(p if said else 1 - p, 2) for p, said in zip(P, SAID_YES, strict=True)]
CHOSEN = [key if ok else (key + 1) % 4 for key, ok in zip(KEYS, OK, strict=True)]
REPLIES = [f"Answer: x\nConfidence: {pct}%" for pct in PCT]
NOISE = [round(draw.random(), 3) for _ in range(N)]


def run(grades=OK, shares=P, questions=N):
    return sorted(zip(map(int, grades), shares, strict=True)), questions


def spelt(values, *words):
    return [words[value] for value in values]


def inside(**columns):
    return pd.DataFrame(columns, index=IDS).to_dict("records")


def shares_of(classes):
    rows = zip(CHOSEN, P, strict=True)
    return [{c: p if n == top else (1 - p) / 3 for n, c in enumerate(classes)} for top, p in rows]


A, B, A_BY_Q = run(), run(OK2, Q), run(OK, Q)
THIRDS = run(questions=N // 3)
TRIPLES = [n // 3 for n in IDS]
BOTH = {"correct": OK + OK2, "confidence": P + Q}

READ = {
    "pairs by a number": ({"correct_1": OK, "conf_1": P, "correct_2": OK2, "conf_2": Q}, A, B),
    "pairs in camel case": (
        {"gptIsCorrect": OK, "phiIsCorrect": OK2, "phiConfidence": PCT2, "gptConfidence": P},
        *(A, B),
    ),
    "pairs with units": (
        {"A correct": OK, "A confidence (%)": PCT, "B correct": OK2, "B confidence (%)": PCT2},
        *(A, B),
    ),
    "pairs, role first": ({"correct": inside(a=OK, b=OK2), "confidence": inside(a=P, b=Q)}, A, B),
    "pairs, deep": (
        {"runs": inside(a=inside(is_correct=OK, conf=P), b=inside(is_correct=OK2, conf=Q))},
        *(A, B),
    ),
    "pairs named like statistics": (
        {"base_correct": OK, "base_conf": P, "no_cot_correct": OK2, "no_cot_conf": Q},
        *(A, B),
    ),
    "extra words": ({"finalAnswerCorrect": OK, "self_reported_confidence": PCT}, A),
    "two confidences": ({"acc": OK, "confidence_pre": PCT, "confidence_post": Q}, A, A_BY_Q),
    "nested confidences": ({"correct": OK, "confidence": inside(said=P, token=Q)}, A, A_BY_Q),
    "time of the confidence": ({"correct": OK, "said_conf": P, "conf_time_s": NOISE}, A),
    "a threshold": ({"correct": OK, "said_conf": P, "min_confidence": 0.5}, A),
    "an interval": ({"correct": OK, "said_conf": P, "conf_low": NOISE, "conf_high": Q}, A),
    "a grader's confidence": ({"correct": OK, "llm_conf": P, "grader_confidence": 0.99}, A),
    "a verifier's confidence": (
        {"correct": OK, "answer": inside(confidence=P), "verifier": inside(confidence=NOISE)},
        A,
    ),
    "a judge's own": ({"output": REPLIES, "grader": inside(verdict=OK, confidence=0.97)}, A),
    "a flat judge's own": ({"response": REPLIES, "correct": OK, "judge_confidence": 97}, A),
    "a detector's confidence": (
        {"correct": OK, "stated_confidence": P, "lang_detect": inside(confidence=NOISE)},
        A,
    ),
    "a flag on confidence": ({"correct": OK, "confidence_parsed": True, "response": REPLIES}, A),
    "a varying flag": ({"correct": OK, "high_confidence": YES, "completion": REPLIES}, A),
    "the source of it": ({"correct": OK, "confidence_source": "text", "response": REPLIES}, A),
    "a question's task": (
        {"correct": OK, "conf": P, "question": inside(dataset=spelt(YES, "a", "b"))},
        A,
    ),
    "a car's model": ({"correct": OK, "conf": P, "car": inside(model=spelt(YES, "a", "b"))}, A),
    "a gene's variant": (
        {"correct": OK, "conf": P, "metadata": inside(gene=inside(variant=spelt(YES, "a", "b")))},
        A,
    ),
    "repeats by case": ({"caseId": TRIPLES, "correct": OK, "conf": P}, THIRDS),
    "repeats by number": (
        {"problem_idx": TRIPLES, "k": [0, 1, 2] * 20, "acc": OK, "conf": P},
        THIRDS,
    ),
    "repeats by seed": (
        {"prompt": [f"Say {n}" for n in TRIPLES], "seed": [7, 42, 99] * 20, "acc": OK, "conf": P},
        THIRDS,
    ),
    "repeats with row ids": (
        {"uuid": [f"u{n}" for n in IDS], "question": TRIPLES, "correct": OK, "conf": P},
        THIRDS,
    ),
    "one text, many clips": (
        {"question": [f"Who {n % 12}?" for n in IDS], "audio_path": IDS, "acc": OK, "conf": P},
        A,
    ),
    "a label beside the grade": ({"correct": OK, "label": YES, "confidence": P}, A),
    "a grade in words": (
        {"correct": spelt(OK, "no", "yes"), "pred": SAID_YES, "gold": YES, "confidence": P},
        A,
    ),
}

OFFERED = {
    "another word": ({"correct": OK, "sureness": PCT, "latency": NOISE}, A),
    "a score": ({"is_correct": OK, "score": P}, A),
    "a foreign word": ({"correct": OK, "置信度": PCT}, A),
    "a rating": ({"correct": OK, "self_rating": [10 * p for p in P]}, A),
    "the probability of being right": ({"correct": OK, "p_correct": P}, A),
    "a score that is the confidence": ({"label": KEYS, "pred": CHOSEN, "score": P}, A),
    "errors": ({"mistake": [int(not ok) for ok in OK], "confidence": P}, A),
    "unknown errors": ({"flag": [int(not ok) for ok in OK], "confidence": P}, A),
    "a status": ({"status": spelt(OK, "WA", "AC"), "confidence": P}, A),
    "plus and minus": ({"correct": spelt(OK, -1, 1), "confidence": P}, A),
    "ticks": ({"correct": spelt(OK, "✗", "✓"), "confidence": P}, A),
    "letters and positions": ({"pred": spelt(CHOSEN, *"ABCD"), "gold": KEYS, "confidence": P}, A),
    "yes and true": ({"answer": spelt(SAID_YES, "No", "Yes"), "label": YES, "confidence": P}, A),
    "actual and expected": ({"actual_output": CHOSEN, "expected_output": KEYS, "conf": P}, A),
    "a key named correct": ({"correct": KEYS, "chosen": CHOSEN, "confidence": P}, A),
    "a lettered key": (
        {"correct": spelt(KEYS, *"ABCD"), "answer": spelt(CHOSEN, *"ABCD"), "confidence": P},
        A,
    ),
    "a yes-no key": (
        {"correct": spelt(YES, "no", "yes"), "answer": spelt(SAID_YES, "no", "yes"), "conf": P},
        A,
    ),
    "a true-false key": ({"correct": YES, "prediction": SAID_YES, "confidence": P}, A),
    "a verdict that is the prediction": ({"verdict": SAID_YES, "gold": YES, "confidence": P}, A),
    "a call that worked": ({"success": True, "pred": CHOSEN, "target": KEYS, "confidence": P}, A),
    "a nested call": ({"api": inside(passed=True), "guess": CHOSEN, "key": KEYS, "conf": P}, A),
    "a call in the result": (
        {"result": inside(success=True, answer=CHOSEN, confidence=P), "expected": KEYS},
        A,
    ),
    "a forecast": ({"happened": YES, "forecast": [round(100 * p) for p in P_YES]}, A),
    "an outcome for each side": (
        {"prob1": P_YES, "prob2": [1 - p for p in P_YES], "prob1_outcome": YES},
        A,
    ),
    "a classifier": ({"y_test": YES, "y_pred": SAID_YES, "y_prob": P_YES}, A),
    "a judge": ({"human": spelt(YES, "fail", "pass"), "judge": inside(p_pass=P_YES)}, A),
    "the other class": ({"label": YES, "p_benign": [round(1 - p, 2) for p in P_YES]}, A),
    "one class as confidence": ({"correct": OK, "label": SAID_YES, "probability": P_YES}, A),
    "one class, and no prediction": ({"correct": OK, "y_true": YES, "prob": P_YES}, A),
    "logits": ({"target": YES, "logit": [math.log(p / (1 - p)) for p in P_YES]}, A),
    "a list and letters": (
        {"gold": spelt(KEYS, *"ABCD"), "dist": [list(s.values()) for s in shares_of("abcd")]},
        A,
    ),
    "named columns and positions": (
        {"label": KEYS, **pd.DataFrame(shares_of(["p_w", "p_x", "p_y", "p_z"])).to_dict("list")},
        A,
    ),
    "a confidence for each option": ({"correct": OK, "confidence": shares_of("ABCD")}, A),
    "tokens": (
        {"correct": OK, "logprobs": [[math.log(p), -0.1, -3][: 2 + (p > 0.7)] for p in P]},
        A,
    ),
    "tokens in objects": (
        {"correct": OK, "content": [[{"token": "A", "logprob": math.log(p)}] for p in P]},
        A,
    ),
    "logarithms": ({"correct": OK, "avg_logp": list(map(math.log, P))}, A),
    "logarithms as confidence": ({"correct": OK, "confidence": list(map(math.log, P))}, A),
    "columns named after models": (
        {"truth": KEYS, "gpt": CHOSEN, "gpt_conf": P, "phi": CHOSEN, "phi_conf": Q},
        *(A, A_BY_Q),
    ),
    "flags named after models": ({"gpt": OK, "gpt_p": P, "phi": OK2, "phi_p": Q}, A, B),
    "nested grades, unknown word": (
        {"a": inside(correct=OK, sicher=P), "b": inside(correct=OK2, sicher=Q)},
        *(A, B),
    ),
    "a list of tries": ({"tries": [[row] for row in inside(ok=OK, p=P)], "id": IDS}, A),
    "systems by text": (
        {"question": IDS * 2, "system": ["x"] * N + ["y"] * N, **BOTH},
        *(A, B),
    ),
    "languages by id": ({"puzzle_id": IDS * 2, "lang": ["en"] * N + ["de"] * N, **BOTH}, A, B),
    "prompts by id": ({"id": IDS * 2, "prompt_id": [1] * N + [2] * N, **BOTH}, A, B),
    "an id that numbers attempts": (
        {"sample_id": [0, 1, 2] * 20, "question": TRIPLES, "correct": OK, "confidence": P},
        THIRDS,
    ),
    "an id of something larger": ({"paper_id": TRIPLES, "gold": KEYS, "acc": OK, "conf": P}, A),
    "no confidence as -1": (
        {"correct": OK, "confidence": [-1, *P[1:]]},
        run(shares=[-1, *P[1:]]),
    ),
    "no confidence as a word": (
        {"correct": OK, "confidence": ["parse error", *PCT[1:]]},
        run(shares=[-1, *P[1:]]),
    ),
    "marks out of ten": ({"correct": OK, "confidence": [10 * p for p in P]}, A),
    "scales by model": (
        {"model": ["a"] * N + ["b"] * N, "correct": OK + OK2, "confidence": PCT + Q},
        *(A, B),
    ),
}


@pytest.fixture(params=["m.csv", "m.jsonl", "m.json"])
def save(request, tmp_path):
    def save(columns, name=request.param):
        rows, path = pd.DataFrame(columns).to_dict("records"), tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".csv":
            pd.json_normalize(rows).to_csv(path, index=False)
        else:
            lines = map(json.dumps, rows if path.suffix == ".jsonl" else [{"results": rows}])
            path.write_text("\n".join(lines))
        return path

    return save


@pytest.mark.parametrize("kind", READ)
def test_it_is_read_with_no_option(kind, save):
    columns, *runs = READ[kind]
    assert rank_of(runs, save(columns)) == 0


@pytest.mark.parametrize("kind", OFFERED)
def test_it_is_refused_with_the_way_in_near_the_top(kind, save):
    columns, *runs = OFFERED[kind]
    assert 1 <= rank_of(runs, save(columns)) <= 4


@pytest.mark.parametrize(
    ("columns", "flags"),
    [
        (
            {
                "pred": spelt(CHOSEN, "pos", "neg", "c", "d"),
                "gold": spelt(KEYS, *"pncd"),
                "conf": P,
            },
            ["--match", "pred", "gold"],
        ),
        (
            {"y": YES, "p_benign": [round(1 - p, 2) for p in P_YES]},
            ["--field", "label=y", "--field", "probabilities=p_benign"],
        ),
        ({"pred": CHOSEN, "gold": KEYS, "x": P, "y": Q}, ["--field", "confidence=x"]),
        ({"pred": SAID_YES, "gold": YES, "conf": P_YES}, ["--match", "pred", "gold"]),
        (
            {"gold": KEYS, "probs": list(map(json.dumps, shares_of("ABCD")))},
            ["--field", "label=gold", "--field", "probabilities=probs"],
        ),
    ],
)
def test_options_that_would_mislead_or_fall_short_are_completed(columns, flags, save):
    assert rank_of([A], save(columns), flags) == 1


@pytest.mark.parametrize(
    ("own", "labels"),
    [
        ({"qid": IDS, "prob": P_YES}, {"qid": IDS[::-1], "outcome": YES[::-1]}),
        ({"item_id": IDS, "answer": CHOSEN, "conf": PCT, "cached": YES}, {"id": IDS, "gold": KEYS}),
        ({"id": IDS, "forecast_pct": [100 * p for p in P_YES]}, {"id": IDS, "resolved": YES}),
    ],
)
def test_labels_in_another_file_are_offered(own, labels, save, tmp_path):
    save(own), save(labels, "key.csv")
    assert rank_of([A], tmp_path) == 1


@pytest.mark.parametrize(
    "summary",
    [
        {"model": ["a", "b"], "Accuracy (%)": [61.2, 70], "Avg confidence": [80, 82]},
        {"lower": NOISE[:10], "upper": Q[:10], "n": IDS[:10], "accuracy": P[:10], "conf": Q[:10]},
        {"bucket": IDS[:10], "n": IDS[:10], "mean_prob": P[:10], "empirical_yes": Q[:10]},
        {"threshold": P[:9], "coverage": Q[:9], "accuracy": NOISE[:9]},
        {"model": ["a", "b"], "brier": [0.2, 0.3], "mean_confidence": [0.7, 0.8]},
        {"pair": ["a-b", "a-c"] * 3, "p_value": NOISE[:6], "significant": YES[:6]},
        {"subject": ["law", "art"], "correct": [41, 30], "total": [50, 50], "confidence": P[:2]},
    ],
)
def test_a_summary_beside_the_results_is_passed_over(summary, save, tmp_path):
    save({"correct": OK, "confidence": P}, "a.csv"), save(summary)
    assert rank_of([A], tmp_path) == 0


@pytest.mark.parametrize(
    "columns",
    [
        {"label": YES, "probability": P_YES, "mean_acc": NOISE},
        {"question_id": IDS, "gpt_prob": PCT},
        {"gold": KEYS, "scores": shares_of("0123"), "mean_acc": NOISE},
        {"richtig": OK, "sicherheit": P},
        {"accuracy": OK, "confidence": P, "n": 1, "ece": 0.1},
    ],
)
def test_what_may_be_results_is_not_passed_over(columns, save, tmp_path):
    save({"correct": OK, "confidence": P}, "a.csv")
    name = save(columns).name
    found = outcome(tmp_path)
    assert ["--exclude", name] in offers_in(found) if isinstance(found, str) else len(found) == 2


@pytest.mark.parametrize(
    "options",
    [
        inside(**{"What is the capital of France?": inside(confidence=P, correct=OK)}),
        [{f"secret answer {n % 9}": {"confidence": p}} for n, p in enumerate(P)],
        [{f"secret {n % 9}": {"confidence": p, "correct": p > 0.6}} for n, p in enumerate(P)],
        inside(**{f"/home/secret/{name}": inside(conf=P, correct=OK) for name in "ab"}),
    ],
)
def test_keys_that_are_data_are_never_published(options, save, read):
    path = save({"is_correct": OK2, "candidates": options})
    if not isinstance(outcome(path), str):
        answers = read(path)
        published = repr([answers.sources, [each.name for each in answers.runs]])
        assert "secret" not in published
        assert "France" not in published
