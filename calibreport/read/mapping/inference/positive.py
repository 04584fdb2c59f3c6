"""Which of two labels a single probability is of."""

from collections.abc import Sequence

from calibreport.read.mapping import words
from calibreport.read.mapping.offers.profiles import correlation
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.words import words_of
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import hashed
from calibreport.read.values.labels import label_text
from calibreport.text import MISSING_WORDS, listed

AGAINST = -0.3
"""A probability that falls with a label by this correlation is likely of the other label."""

_OPPOSITES = (
    *(("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f")),
    *(("positive", "negative"), ("pos", "neg"), ("correct", "incorrect"), ("pass", "fail")),
)
_OF_A_CLASS = words.BELIEF | words.PREDICTED | {"class", "label", "of", "is", "y", "score"}
_ROWS_TO_DOUBT = 30


def opposites_in(labels: Sequence[str]) -> Sequence[str]:
    return next((pair for pair in _OPPOSITES if set(pair) <= set(labels)), ())


def positive_among(labels: Sequence[str], probability: str) -> str | None:
    """The label that the probability's name holds, or else the one that is a yes.

    >>> names = "p", "p_0", "p_false", "p_gpt_4_0"
    >>> [positive_among(["0", "1"], name) for name in names]
    ['1', '0', '0', '1']
    >>> positive_among(["spam", "not spam"], "not_spam_prob")
    'not spam'
    """
    rest = " ".join(word for word in words_of(probability) if word not in _OF_A_CLASS)
    yes, no = next((pair for pair in _OPPOSITES if set(labels) <= set(pair)), (None, None))
    if yes:  # Such short words count only as all the rest of a name, or a whole word at its end.
        ends_in_no = no in ("no", "false", "negative") and rest.endswith(f" {no}")
        return no if ends_in_no or rest in (pair[1] for pair in _OPPOSITES) else yes
    named = [label for label in labels if f" {' '.join(words_of(label))} " in f" {rest} "]
    longest = max(named, key=len, default=None)
    return longest if longest and all(label in longest for label in named) else None


def positive_label(survey: Survey, options: ReadOptions, label: str, probability: str) -> str:
    labels = [word for word in survey.labels_in(label) if word not in MISSING_WORDS]
    if len(labels) > 2:
        raise _too_many_labels(label, probability, labels)
    given = options.positive and label_text(options.positive, options)
    if given and (given in labels or len(labels) < 2):
        return given
    plain = None if given else positive_among(labels, probability)
    if plain and not _falls_with(survey, label, probability, plain):
        return plain
    raise UnreadableError(
        f"it is not plain which of the labels in {label} has the probability {probability}."
        + (f" It is lower where the label is {plain}." if plain else ""),
        remedies=[Remedy(f"it is that of {word}", {"positive": word}) for word in labels],
    )


def _falls_with(survey: Survey, label: str, probability: str, positive: str) -> bool:
    labels, stated = survey.column("label", label), survey.column("probability", probability)
    rows = (labels != 0) & (stated["form"] != 0)
    is_positive = (labels[rows] == hashed(positive)).astype(float)
    rise = correlation(is_positive, stated["number"][rows])
    return len(is_positive) >= _ROWS_TO_DOUBT and rise < AGAINST


def _too_many_labels(label: str, probability: str, labels: Sequence[str]) -> UnreadableError:
    pair = list(opposites_in(labels))
    only = Remedy(f"only {' and '.join(pair)} count", {"where": {label: pair}})
    return UnreadableError(
        f"{probability} is one probability, but {label} has more than two labels: "
        f"{listed(labels, 6)}. Leave rows out with --where, or make two labels of them with "
        "--rename.",
        remedies=[only] if pair else [],
    )
