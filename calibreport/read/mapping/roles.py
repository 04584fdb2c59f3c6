"""Which fields can serve which role, going by their names alone."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from calibreport.read.mapping import words
from calibreport.read.mapping.words import says, words_of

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
NAMED_ONLY = ("label", "probabilities")
"""Roles that are suggested, and never assumed."""
WEAK_GRADES = ("passed", "success", "score")
"""These may only mean that the call worked."""

EXACT, EXTRA, PAIRED = range(3)
"""How far a name goes: it is a role's own; it has more words; it counts only beside its twin."""

_JUDGE = re.compile(r"judg|grader|grading|scorer|evaluator", re.IGNORECASE)
NESTING_DOT = re.compile(r"(?<!\d)\.|\.(?!\d)")  # The one in gpt-4.1 nests nothing.
_UNIT = re.compile(r"(?<=.)\(.*\)")
_REPLY_PARTS = ("text", "content", "message", "choices")
MOST_WORDS = 16


class Clue(NamedTuple):
    """What a field's name says of it. Among fields for one role, the lowest precedence wins."""

    role: str | None = None
    tier: int = EXACT
    rank: tuple[int, int] = (0, 0)
    extra: str = ""
    """The rest of the name, such as a model's."""
    known: str = ""
    """The name in NAMES that it ends with, if any."""

    @property
    def precedence(self) -> tuple[int, tuple[int, int]]:
        return self.tier, self.rank

    @property
    def tag(self) -> tuple[str, ...]:
        return tag_of(self.extra)


def tag_of(text: str) -> tuple[str, ...]:
    """The words by which a grade and its confidence are told from other pairs."""
    return tuple(word for word in words_of(text) if word not in words.FILLER)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", unicodedata.normalize("NFKC", name).casefold()))


_PLACES = {
    plain(name): (role, place) for role, names in NAMES.items() for place, name in enumerate(names)
}


@lru_cache(maxsize=4096)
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


@lru_cache(maxsize=4096)
def role_of(name: str) -> Clue:
    """
    >>> role_of("results.gpt-4.1.is_correct").extra, role_of("correct_answer").role
    ('gpt-4.1', None)
    """
    if name == OBJECT_KEY:
        return Clue("id", rank=(0, len(_PLACES)))
    if name.startswith(f"{KEPT}."):
        return Clue()
    *parents, last = (
        [name] if plain(name) in _PLACES else NESTING_DOT.split(name)
    )  # R writes is.correct.
    if plain(last) == "value" and parents:
        last = parents.pop()
    subjects = [part for part in parents if not _is_neutral(part)]
    role, place = _PLACES.get(plain(last), (None, 0))
    if role in ("correct", "confidence"):
        clue = Clue(role, EXACT, (place, len(parents)), ".".join(subjects), NAMES[role][place])
        return clue._replace(tier=_tier(clue, subjects))
    if role and _is_about_the_row(role, plain(last), parents, subjects):
        return Clue(role, EXACT, (len(parents), place), known=NAMES[role][place])
    if parents and plain(parents[0]) in NAMES["response"] and plain(last) in _REPLY_PARTS:
        return Clue("response", EXTRA)
    return Clue() if role else _with_extra_words(".".join([*subjects, last]), subjects)


def _is_neutral(place: str) -> bool:
    return plain(place) in words.NEUTRAL_PLACES or words.NEUTRAL_PLACES.issuperset(
        words_of(place) or [""]
    )


def is_altered(name: str) -> bool:
    """Whether a word in it changes what a role's word beside it means."""
    return says(name, words.ALTERING)


def _tier(clue: Clue, subjects: Sequence[str]) -> int:
    if all(map(is_judges, subjects)):
        return EXACT
    is_generic = clue.known in WEAK_GRADES or clue.known in words.PROBABILITY
    return PAIRED if is_generic or _is_altered(clue.extra, subjects) else EXTRA


def _is_altered(extra: str, subjects: Sequence[str]) -> bool:
    return is_altered(extra) or not words.QUESTION_PLACES.isdisjoint(map(plain, subjects))


def _is_about_the_row(role: str, last: str, parents: list[str], subjects: list[str]) -> bool:
    if any(map(is_judges, parents)):
        return False
    if role == "id":
        return not any(says(part, words.OTHER_THAN_QUESTION | {"output"}) for part in parents)
    # In a question's metadata, `condition` is more likely a patient's than an experiment's.
    is_subject_matter = last in ("condition", "task", "trial") and words.METADATA & set(parents)
    return role == "response" or not (subjects or is_subject_matter)


def _with_extra_words(name: str, subjects: Sequence[str]) -> Clue:
    name = re.sub(r"(?i)exact[ _-]?match", "acc", name)
    found = list(words.WORD.finditer(name))
    said = [word[0].casefold() for word in found]
    if len(said) > MOST_WORDS or words.PROSE.intersection(said[-1:]):
        return Clue()
    if words.CONFIDENCE.intersection(said) and words.GRADE.intersection(said):
        return Clue()  # Such as the confidence in the correct option.
    for role, tier, vocabulary in (
        ("confidence", EXTRA, words.CONFIDENCE),
        ("correct", EXTRA, words.GRADE),
        ("confidence", PAIRED, words.PROBABILITY - {"p"}),
        ("correct", PAIRED, words.OUTCOME),
    ):
        if (at := next((n for n, word in enumerate(said) if word in vocabulary), None)) is None:
            continue
        first = at - (at > 0 and said[at - 1] == "is")
        if said[at] == "correct" and first == at and words.KEY.intersection(said[at + 1 : at + 2]):
            return Clue()
        before, after = name[: found[first].start()], name[found[at].end() :]
        extra = "_".join(filter(None, (part.strip(" _-.:/()[]%") for part in (before, after))))
        return Clue(role, PAIRED if _is_altered(extra, subjects) else tier, extra=extra)
    return Clue()


def roles_in(names: Iterable[str]) -> set[str]:
    return {clue.role for clue in map(role_of, names) if clue.role and clue.tier < PAIRED}


@lru_cache(maxsize=64)
def candidates(names: tuple[str, ...]) -> dict[str, list[str]]:
    """For each role, the fields that could serve it, best first."""
    clues = {name: role_of(name) for name in names if role_of(name).role}
    tags = {(clue.role, clue.tag) for clue in clues.values()}
    found: dict[str, list[str]] = {role: [] for role in (*NAMES, *NAMED_ONLY)}
    for name, clue in sorted(clues.items(), key=lambda item: item[1].precedence):
        has_twin = clue.tag and {("correct", clue.tag), ("confidence", clue.tag)} <= tags
        if clue.role and (clue.tier < PAIRED or has_twin):
            found[clue.role].append(name)
    return found


@lru_cache(maxsize=64)
def id_like(names: tuple[str, ...]) -> list[str]:
    """The fields with the word "id" that may be the question's, though no known name says so."""
    return [
        name
        for name in _unclaimed(names)
        if not says(name, words.OTHER_THAN_QUESTION | words.TRUTH | words.PREDICTED)
        and (
            says(name, words.ID)
            or plain(name) == "idx"
            or (says(name, words.QUESTION) and words_of(name)[-1] in words.NUMBERING)
        )
    ]


@lru_cache(maxsize=64)
def question_texts(names: tuple[str, ...]) -> list[str]:
    """The field with the question's text, and then those with any other input or the key."""
    free = [name for name in _unclaimed(names) if not says(name, words.PREDICTED | words.BELIEF)]
    for known in ("question", "questiontext", "problem", "query", "prompt"):
        for name in (name for name in free if path_of(name)[-1] == known):
            return [name, *(other for other in free if says(other, words.INPUT) and other != name)]
    return []


def _unclaimed(names: Iterable[str]) -> list[str]:
    return [n for n in names if not (role_of(n).role or is_judges(n) or n.startswith(f"{KEPT}."))]


def matches(wanted: str, names: Iterable[str]) -> list[str]:
    """The fields that a user's name stands for, best first. It may leave out their parents."""
    tail = path_of(wanted)
    found = [
        name
        for name in names
        if path_of(name)[-len(tail) :] == tail or plain(name) == plain(wanted) != ""
    ]
    return sorted(found, key=lambda name: (name != wanted, len(path_of(name))))
