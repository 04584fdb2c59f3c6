"""Labels with probabilities: which label is the positive one, and which fields could be these."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from calibreport.read.mapping import words
from calibreport.read.mapping.inference.guesses import Guess
from calibreport.read.mapping.inference.profiles import Profile
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.roles import role_of
from calibreport.read.mapping.words import words_of
from calibreport.read.remedies import Remedy
from calibreport.read.sources.inputs import UnreadableError
from calibreport.read.survey.survey import Survey
from calibreport.read.values.labels import label_text
from calibreport.text import MISSING_WORDS, listed

_OPPOSITES = (
    *(("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f")),
    *(("positive", "negative"), ("pos", "neg"), ("correct", "incorrect"), ("pass", "fail")),
)
_CLASS_COLUMN = re.compile(r"(.*[._ -]|.*?[a-z](?=[A-Z\d]))([^._ -]+)")


def positive_among(labels: Sequence[str], probability: str) -> str | None:
    """The label that the probability's name holds, as in p_no, or else that is a yes."""
    named = [
        label
        for label in labels
        if words_of(probability)[-len(words_of(label)) :] == words_of(label)
    ]
    pair = next((pair for pair in _OPPOSITES if set(labels) <= set(pair)), None)
    return named[0] if len(named) == 1 else pair[0] if pair else None


def positive_label(survey: Survey, options: ReadOptions, label: str, probability: str) -> str:
    labels = [word for word in survey.labels_in(label) if word not in MISSING_WORDS]
    given = options.positive and label_text(options.positive, options)
    if len(labels) > 2:
        pair = next((p for p in _OPPOSITES if set(p) <= set(labels)), ())
        raise UnreadableError(
            f"{probability} is one probability, but {label} has more than two labels: "
            f"{listed(labels, 6)}. "
            "Leave rows out with --where, or make two labels of them with --rename.",
            remedies=[Remedy(f"only {' and '.join(pair)} count", {"where": {label: list(pair)}})]
            * bool(pair),
        )
    if positive := given if len(labels) < 2 or given in labels else None:
        return positive
    if not given and (positive := positive_among(labels, probability)):
        return positive
    raise UnreadableError(
        f"it is not plain which of the labels in {label} has the probability {probability}.",
        remedies=[Remedy(f"it is that of {word}", {"positive": word}) for word in labels],
    )


def class_guesses(
    profiles: Sequence[Profile], columns: Mapping[str, Sequence[Any]]
) -> Iterator[Guess]:
    """Whole readings, since a label and its probabilities give both grade and confidence."""
    labels = [
        p
        for p in profiles
        if not (p.is_fractional or p.lists or p.says(words.PREDICTED | words.GRADE - {"correct"}))
        and role_of(p.name).role is None
        and "{" not in p.name
    ]
    for name, scale in _vectors(profiles, columns):
        for label in (p for p in labels if p.says(words.EXPECTED | {"answer", "class"})):
            meaning = f"{label.name} is the true class, and {name} the probability of each"
            yield Guess(
                9, name, meaning, {"field": {"label": label.name, "probabilities": name}, **scale}
            )
    shares = [
        p
        for p in profiles
        if p.holds_fractions
        or (p.says(words.BELIEF) and p.lies_within(0, 100) and len(p.words) > 2)
    ]
    shares = [p for p in shares if not p.says(words.MEASURE) and "{" not in p.name]
    for label in (
        p
        for p in labels
        if len(p.words) == 2
        or (
            p.says(words.EXPECTED)
            and 1 < len(p.words) <= 4
            and {"yes", "1"} & set(p.words)
            and not p.lies_within(0, 9)
        )
    ):
        likely = [p for p in shares if p.says(words.PROBABILITY | {"forecast"})]
        for group in [*([p] for p in shares), *[likely] * (len(likely) > 1)]:
            yield from _binary_guesses(label, group)


def _binary_guesses(label: Profile, shares: Sequence[Profile]) -> Iterator[Guess]:
    first, names = shares[0], [each.name for each in shares]
    weight = 1 + 2 * label.says(words.EXPECTED) - 2 * label.says(words.FAILURE | words.OUTCOME)
    weight += 5 if first.says(words.PROBABILITY | {"forecast"}) else 2 * first.says({"score"})
    plain = positive_among(label.words, first.name) or next(
        (w for w in ("yes", "1") if w in label.words), None
    )
    for positive in [plain] if plain else label.words:
        options: dict[str, Any] = {
            "field": {"label": label.name, "probabilities": names if names[1:] else names[0]}
        }
        pair = next((pair for pair in _OPPOSITES if set(pair) < set(label.words)), None)
        options |= {"where": {label.name: list(pair)}} if pair else {}
        meaning = f"{listed(names, 3)} is the probability that {label.name} is {positive}"
        yield Guess(
            weight, first.name, meaning, {**options, **({} if plain else {"positive": positive})}
        )


def _vectors(
    profiles: Sequence[Profile], columns: Mapping[str, Sequence[Any]]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Fields, or groups of them, that hold a probability for each class."""
    groups = defaultdict(list)
    for each in profiles:
        if each.lists and all(
            len(cell) > 1 and all(isinstance(n, int | float) for n in cell) for cell in each.lists
        ):
            if all(0.9 < sum(cell) < 1.1 and min(cell) >= 0 for cell in each.lists):
                yield each.name, {}
            elif "log" in each.name.lower():
                yield each.name, {"scale": "logit"}
        elif (
            each.lies_within(0, 1)
            and each.name in columns
            and (parts := _CLASS_COLUMN.fullmatch(each.name))
        ):
            groups[parts[1]].append(each)
    for start, group in groups.items():
        total = sum(p.numbers.sum() for p in group if p.numbers is not None)
        if (
            len(group) > 1
            and 0.9 < total / max(len(p.values) for p in group) < 1.02
            and group[0].is_fractional
        ):
            yield (
                start[:-1]
                if start[:-1] in columns and start.endswith(".")
                else f"{start}{{class}}",
                {},
            )
