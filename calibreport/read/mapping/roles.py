"""Which fields can serve which role, going by their names alone."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache

Roles = Mapping[str, Sequence[str]]

OBJECT_KEY = "(key)"
"""The field that holds each row's key, where rows are the values of a JSON object."""

KEPT = "kept"
"""The object in which `convert` puts further fields that would otherwise be taken for a role."""

NAMES = {
    "correct": (
        *("correct", "is_correct", "correctness", "grade", "verdict", "acc", "exact_match"),
        *("passed", "success", "score"),
    ),
    "confidence": (
        *("confidence", "stated_confidence", "verbalized_confidence"),
        *("conf", "probability", "prob"),
    ),
    "id": ("id", "question_id", "item_id", "sample_id", "doc_id", "qid"),
    "model": ("model", "model_name", "model_id", "llm"),
    "benchmark": ("benchmark", "dataset", "task", "qset", "ds_name"),
    "variant": ("variant", "prompt_variant", "condition"),
    "attempt": ("attempt", "epoch", "trial", "trial_index", "repeat"),
    "response": ("response", "completion", "output", "raw_response"),
    "recorded_confidence": ("recorded_confidence",),
}
RUN_ROLES = ("model", "benchmark", "variant")
WEAK_GRADES = ("passed", "success", "score")
"""These may only mean that the call worked."""

_SHALLOWEST_WINS = ("id", *RUN_ROLES)
_LAST = 99
_JUDGE = re.compile(r"judg|grader|grading|scorer|evaluator", re.IGNORECASE)
_ABOUT_CONFIDENCE = re.compile(r"threshold|cutoff|interval|hasconfidence")
_NOT_A_QUESTION = {*NAMES["response"], "model", "provider", "run", "request", "dataset", "user"}
_REPLY_PARTS = ("text", "content", "message", "choices")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


_PLACES = {
    plain(name): (role, place) for role, names in NAMES.items() for place, name in enumerate(names)
}


def path_of(name: str) -> list[str]:
    """The plain parts of a dotted name."""
    return [plain(part) for part in name.split(".") if plain(part)] or [name]


def is_judges(name: str) -> bool:
    return _JUDGE.search(name) is not None


def is_judges_among(name: str, fields: Container[str]) -> bool:
    """Whether a judge wrote this confidence: its name says so, or its neighbours do."""
    parent = name[: name.rfind(".") + 1]
    return (
        is_judges(name)
        or name.startswith("scores.")
        or any(parent + other in fields for other in ("model_answer", "extracted_final_answer"))
    )


def is_loose_confidence(name: str) -> bool:
    """Whether a name contains "confidence" without being one of the known names."""
    return role_of(name) == ("confidence", (_LAST, 0))


@lru_cache(maxsize=4096)
def role_of(name: str) -> tuple[str, tuple[int, int]] | tuple[None, None]:
    """The role that a field's name suggests, and its rank there: the lowest wins."""
    if name.startswith(f"{KEPT}."):
        return None, None
    if name == OBJECT_KEY:
        return "id", (0, _LAST)
    *parents, last = path_of(name)
    if plain(name) in _PLACES:  # Such as "model.name" or, from R, "is.correct".
        parents, last = [], plain(name)
    elif last == "value" and parents:
        last = parents[-1]
    if last in _PLACES:
        role, place = _PLACES[last]
        if role not in ("correct", "confidence") and is_judges(name):
            return None, None
        if role == "id" and _NOT_A_QUESTION.intersection(parents):
            return None, None
        return role, (len(parents), place) if role in _SHALLOWEST_WINS else (place, len(parents))
    if "confidence" in plain(name) and not _ABOUT_CONFIDENCE.search(plain(name)):
        return "confidence", (_LAST, 0)
    if parents and parents[0] in NAMES["response"] and last in _REPLY_PARTS:
        return "response", (_LAST, 0)
    return None, None


def roles_in(names: Iterable[str]) -> set[str]:
    return {role for name in names if (role := role_of(name)[0])}


@lru_cache(maxsize=64)
def candidates(names: tuple[str, ...]) -> dict[str, list[str]]:
    """For each role, the fields that could serve it, best first."""
    found: dict[str, list[str]] = {role: [] for role in NAMES}
    for name in sorted(names, key=lambda name: role_of(name)[1] or ()):
        if role := role_of(name)[0]:
            found[role].append(name)
    return found


def fields_for(role: str, fields: tuple[str, ...], named: Roles, pinned: Roles) -> list[str]:
    """The fields that could serve a role: those that the user names, or the format, or else any."""
    if role in named:
        return list(dict.fromkeys(field for name in named[role] for field in matches(name, fields)))
    if role in pinned:
        return [name for name in pinned[role] if name in fields]
    return candidates(fields)[role]


def matches(wanted: str, names: Iterable[str]) -> list[str]:
    """The fields that a user's name stands for, best first. It may leave out their parents."""
    tail = path_of(wanted)
    found = [
        name
        for name in names
        if path_of(name)[-len(tail) :] == tail or plain(name) == plain(wanted) != ""
    ]
    return sorted(found, key=lambda name: (name != wanted, len(path_of(name))))
