"""JSON, tables, marked fields and "Answer and confidence: B, 80%" → labelled lines."""

import json
import re
from functools import lru_cache

from calibreport.read.values.replies import words

# Each start that fails may have read to the end of the reply.
_MOST_FALSE_STARTS = 8
_MOST_DEPTH = 4

_DECODER = json.JSONDecoder(
    strict=False,
    parse_float=lambda text: f"{float(text):.12f}" if "e-" in text else text,
    parse_int=str,
    parse_constant=str,
)
_JSON_START = re.compile(r'[\[{](?:(?<=\{)|\s{0,20}\{)\s{0,40}"')
_ANSWER_KEY = re.compile(rf"(?:(?:exact|final|correct|my|best|model) ?)?(?:{words.ANSWER})")
_CONFIDENCE_KEY = re.compile(
    rf"(?:(?:{words.FINAL}|answer|my|estimated) )?"
    rf"(?:{words.CONFIDENCE}|{words.CERTAINTY}|{words.PROBABILITY})"
    r"(?: ?(?:score|level|rating|value|estimate|percent|percentage|pct|correct|[\W\d]+))?"
)
_VALUE_KEYS = "value score overall percent percentage probability letter text"
_SCALE_KEYS = ("confidence_scale", "confidence_max", "max_confidence")
_LAST_FIELD = re.compile(r'"[Cc]onfidence": ?[^,{}]+\}[\s`]*$')
_BOTH_IN_ONE = re.compile(
    r"nswer and ((?:Overall )?[Cc]onfidence(?: ?\([^()\n]{1,20}\))?):(.{1,200}), ?(\d[\d.]*%?)"
)
_ATTRIBUTE = re.compile(r'<answer confidence="([^"<>]{1,20})">([^<]{1,200})</answer>')
# DSPy's [[ ## answer ## ]], and [ANSWER] … [/ANSWER].
_MARKED_FIELD = re.compile(
    r"\[(?:\[ ## (\w{1,40}) ## \]|(ANSWER|CONFIDENCE)|/(?:ANSWER|CONFIDENCE))\]"
)
_TABLE_RULE = re.compile(r"[ |:]*-[ |:-]*\r?")


def as_labelled(text: str) -> str:
    """The text, with each JSON value or table that has an answer or a confidence written out."""
    if "{" in text:
        text = _without_json(text)
    if "|" in text and "--" in text:
        text = _without_tables(text)
    if "[" in text:
        text = _MARKED_FIELD.sub(
            lambda mark: f"\n{mark[mark.lastindex]}:" if mark.lastindex else "\n", text
        )
    if "<" in text:
        text = _ATTRIBUTE.sub(r"\nAnswer: \2\nConfidence: \1\n", text)
    return _BOTH_IN_ONE.sub(r"nswer: \2\n\1: \3", text) if "," in text else text


def last_field(text: str) -> str | None:
    """A flat JSON object's confidence, if it comes last. The rest then needs no parsing."""
    field = _LAST_FIELD.search(text, len(text) - 60)
    is_flat = field and text.find("{") == text.rfind("{")
    if is_flat and "_" in text and any(key in text for key in _SCALE_KEYS):
        return None
    return field[0] if field and is_flat else None


def _without_json(text: str) -> str:
    parts: list[str] = []
    kept_to = place = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _JSON_START.search(text, place)):
        try:
            value, place = _DECODER.raw_decode(text, start.start())
        except RecursionError:
            break
        except json.JSONDecodeError as error:
            # What is nested in broken JSON must not pass for the whole of it.
            place, false_starts = max(error.pos, start.end()), false_starts + 1
            if nested := _JSON_START.search(text, start.end(), place):
                parts.append(text[kept_to : nested.start()])
                kept_to = place
            continue
        before = text[max(kept_to, start.start() - 40) : start.start()].rstrip(" \n`*")
        is_an_answer = before.lower().endswith("answer:") and not _has_confidence(value)
        if not is_an_answer and (lines := _lines(value, _MOST_DEPTH)):
            parts += text[kept_to : start.start()], "", *lines, ""
            kept_to = place
    return "\n".join([*parts, text[kept_to:]])


def _has_confidence(value: object) -> bool:
    return isinstance(value, dict) and any(_role(key)[0] == "confidence" for key in value)


@lru_cache(maxsize=1024)
def _role(key: str) -> tuple[str, str]:
    """Whether a key labels the answer, the confidence or a rival, and that label in words."""
    label = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).lower().strip(" *:")
    if _ANSWER_KEY.fullmatch(label):
        return "answer", label
    if _CONFIDENCE_KEY.fullmatch(label):
        return "confidence", label
    return "rival" if re.search(rf"{words.RIVAL}|step|option|candidate", label) else "", label


def _lines(value: object, depth: int) -> list[str]:
    """An object's own answer and confidence, or failing that those of what it wraps."""
    if isinstance(value, list) and depth:
        return [line for item in value for line in _lines(item, depth - 1)]
    if not (isinstance(value, dict) and depth):
        return []
    answers, confidences, inner = [], [], []
    answer = ""
    for key, item in value.items():
        role, label = _role(key)
        if role == "answer":
            answer = _scalar(item)
            answers.append(f"{label}: {answer}")
        elif role == "confidence":
            confidences.append((label, item))
        if role in ("", "answer") and not isinstance(item, list):
            inner.append((role == "answer" or label.startswith("meta"), item))
    scale = next((f" (scale of {value[key]})" for key in _SCALE_KEYS if key in value), "")
    stated = [f"{label}{scale}: {_scalar(item, answer)}" for label, item in confidences]
    if not stated and len(answer) == 1 and {"A", "B", answer} <= value.keys():
        stated = [f"probability correct: {_scalar(value[answer])}"]  # One for each option.
    if not stated:
        # Beside an answer, another object's confidence is about that object.
        wrapped = (item for is_the_answers, item in inner if is_the_answers or not answers)
        stated = [line for item in wrapped for line in _lines(item, depth - 1)]
    if not (stated or answers):
        return [item for _, item in inner if isinstance(item, str) and "onfidence" in item]
    return answers + stated


def _scalar(item: object, answer: str = "") -> str:
    """A value as text. An object may hold it under a usual name, or under the answer."""
    if isinstance(item, dict):
        key = next((key for key in (answer, *_VALUE_KEYS.split()) if key in item), None)
        if key is None or isinstance(item[key], dict | list):
            return ""
        top = next((item[name] for name in ("max", "scale", "out_of") if name in item), None)
        unit = f" (scale of {top})" if top else "%" if key.startswith("percent") else ""
        return f"{_scalar(item[key]).removesuffix(unit)}{unit}"
    if isinstance(item, list):
        return ", ".join(each if isinstance(each, str) else "…" for each in item)
    return "" if item is None else str(item)


def _without_tables(text: str) -> str:
    """Write out each table that has a column for the answer or the confidence, and one row."""
    lines = text.split("\n")
    for place in range(1, len(lines) - 1):
        if "|" not in lines[place] or not _TABLE_RULE.fullmatch(lines[place]):
            continue
        header, row = (
            line.strip().strip("|").split("|") for line in lines[place - 1 : place + 2 : 2]
        )
        roles = [_role(cell.strip())[0] for cell in header]
        # "| Confidence | 70% |" is a row, though it stands where a header does.
        is_first_a_heading = roles[0] == "confidence" and not re.search(r"\d", header[-1])
        if not (is_first_a_heading or {"answer", "confidence"} & set(roles[1:])):
            continue
        is_one_row = len(row) == len(header) and "|" not in "".join(lines[place + 2 : place + 3])
        if is_one_row:
            cells = dict(zip(header, row, strict=True))
            lines[place - 1 : place + 2] = "", "\n".join(_lines(cells, 1)), ""
        else:
            lines[place - 1] = "A table of confidences."
    return "\n".join(lines)
