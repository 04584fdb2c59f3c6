"""Reach into a cell that holds a list or an object, even one that a table has written as text."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_WRAPPER = re.compile(r"(?:np\.\w+|array|tensor)\(|\)|, *dtype=[\w.]+")


def structure_of(value: Any) -> Any:
    """The list or object that some text spells as JSON, NumPy or Python do, or else the value.

    >>> structure_of("{'A': 0.5}"), structure_of("[0.25 0.75]")
    ({'A': 0.5}, [0.25, 0.75])
    """
    if isinstance(value, tuple):
        return list(value)
    if not (isinstance(value, str) and value.startswith(("[", "{", "array(", "tensor("))):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value)
    with suppress(ValueError):
        return list(map(float, _WRAPPER.sub("", value).strip("[]").replace(",", " ").split()))
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(value)
    return value


def reach(value: Any, path: Sequence[str]) -> Any:
    """
    >>> reach('[{"p": 1}, {"p": 2}]', ["-1", "p"])
    2
    """
    for step in path:
        if not isinstance(value := structure_of(value), list | dict):
            return None
        try:
            value = value[step] if isinstance(value, dict) else value[int(step)]
        except (LookupError, ValueError):
            return None
    return value
