"""Predictions that spell the labels in another way, as A to D do 0 to 3."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from calibreport.read.refusals import Remedy

MOST_LABELS = 26

Pairs = Mapping[tuple[str, str], int]
"""How often each prediction meets each label."""


def in_order(labels: Iterable[str]) -> list[str]:
    """
    >>> in_order(["10", "9", "-1", "b", "a"])
    ['-1', '9', '10', 'a', 'b']
    """

    def place(label: str) -> tuple[int, int, str]:
        is_whole = label.removeprefix("-").isdecimal()
        return (0, int(label), "") if is_whole else (1, 0, label)

    return sorted(labels, key=place)


def respellings(pairs: Pairs) -> Iterator[Remedy]:
    """Pair the predictions that are never a label with the labels that are never predicted."""
    predictions, labels = Counter[str](), {label for _, label in pairs}
    for (prediction, _), count in pairs.items():
        predictions[prediction] += count
    unmet = labels - set(predictions)
    strays = [word for word, _ in predictions.most_common() if word not in labels][: len(unmet)]
    if not strays or len(labels) > MOST_LABELS:
        return
    by_meeting: dict[str, str] = {}
    for prediction, label in sorted(pairs, key=lambda pair: (-pairs[pair], pair)):
        if prediction in strays and label in unmet - set(by_meeting.values()):
            by_meeting.setdefault(prediction, label)
    by_order = dict(zip(in_order(strays), in_order(unmet), strict=False))
    if len(by_meeting) == len(strays):
        meaning = "each prediction means the label that it most often meets"
        yield Remedy(meaning, {"rename": {word: by_meeting[word] for word in by_order}})
    if by_order != by_meeting:
        yield Remedy("the predictions and labels match in sorted order", {"rename": by_order})
