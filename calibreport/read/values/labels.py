"""Predictions, labels and class probabilities. A label is kept as the hash of its text."""

import math
from typing import Any

import numpy as np

from calibreport.read.formats.cells import structure_of
from calibreport.read.formats.chunk import Column
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.values.columns import Array, hashed, per_distinct
from calibreport.text import as_text

MOST_WORDS = 200


def label_text(value: object, options: ReadOptions) -> str:
    """The form in which labels are compared: 1.0 is 1, and Yes is yes."""
    return as_text(options.renamed(as_text(value))).casefold()


def read_labels(values: Column, options: ReadOptions, words: dict[int, str]) -> Array:
    """Each value's hash. `words` gains the text of the first ones."""

    def label(value: object) -> int:
        key = hashed(text := label_text(value, options))
        if key and len(words) < MOST_WORDS:
            words[key] = text
        return key

    if {list, bool} & set(map(type, values)):  # Lists cannot be hashed, and True would pass for 1.
        values = [str(value) if type(value) in (list, bool) else value for value in values]
    return per_distinct(values, label, np.uint64)


def likeliest(cell: Any, scale: object) -> tuple[object, object, int]:
    """The class with the largest probability, that probability, and the number of classes.

    A single number has no class. Among logits, the best one's odds against the rest are given.

    >>> likeliest("[0.2, 0.8]", None), likeliest({"A": 0.6, "B": 0.4}, None), likeliest(0.3, None)
    ((1, 0.8, 2), ('A', 0.6, 2), (None, 0.3, 0))
    """
    classes = structure_of(cell)
    if not isinstance(classes, list | dict):
        return None, cell, 0
    items = classes.items() if isinstance(classes, dict) else enumerate(classes)
    try:
        numbers = {key: float(value) for key, value in items if value not in (None, "")}
    except (TypeError, ValueError, OverflowError):
        return None, str(cell), 0
    if not (numbers := {key: value for key, value in numbers.items() if value == value}):
        return None, None, 0
    best = max(numbers, key=numbers.__getitem__)
    top = numbers[best]
    if scale == "logit":
        others = sum(math.exp(value - top) for key, value in numbers.items() if key != best)
        top = -math.log(others) if others else math.inf
    return best, top, len(classes)
