"""The text of a row's question, its answer and the expected one, which is read only on request."""

from collections.abc import Sequence

import numpy as np

from calibreport.read.formats.chunk import Chunk
from calibreport.read.mapping.roles import matches
from calibreport.read.values.columns import Array
from calibreport.read.values.replies import reply_text
from calibreport.text import as_text

PARTS = ("question", "answer", "expected")

_LONGEST = 500
_QUESTION = ("question", "problem", "input", "query", "prompt", "prompt.raw", "task")
_ANSWER = ("model_answer", "extracted_answer", "extracted_final_answer", "prediction", "predicted")
_EXPECTED = ("correct_answer", "expected", "expected_answer", "target", "gold", "ground_truth")


def read_texts(chunk: Chunk, match: Sequence[str], replies: Sequence[str]) -> list[Array]:
    """An array for each of the PARTS. `match` may name the answer's field and the key's."""

    def present(*names: str) -> list[str]:
        return [field for name in names for field in matches(name, chunk.fields)[:1]]

    answers, keys = present(*match[:1], *_ANSWER), present(*match[1:], *_EXPECTED)
    # A plain `answer` is the model's if the key has another name, and else may be either.
    answers += present(*(["answer"] if keys else []), *replies)
    if not keys:
        (keys if answers else answers).extend(present("answer"))
    return [_first_texts(chunk, names) for names in (present(*_QUESTION), answers, keys)]


def _first_texts(chunk: Chunk, names: Sequence[str]) -> Array:
    texts = np.full(chunk.size, "", object)
    for name in names:
        rows = np.flatnonzero(texts == "").tolist()
        texts[rows] = list(map(_shortened, chunk.values(name, rows)))
    return texts


def _shortened(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[-1], dict):  # A conversation.
        value = reply_text(value[-1].get("content") or value[-1])
    if isinstance(value, str) and len(value) > 4 * _LONGEST:
        value = value[: 2 * _LONGEST] + value[-2 * _LONGEST :]
    text, half = as_text(value), _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[:half]} … {text[3 - half :]}"
