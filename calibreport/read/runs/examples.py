"""Each run's most confident wrong answers, whose text is fetched only on request."""

from bisect import insort
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from calibreport.answers import Example
from calibreport.read.formats.chunk import Chunk, Column
from calibreport.read.mapping.roles import candidates, matches
from calibreport.read.revisit import revisit
from calibreport.read.runs.assembly import Run
from calibreport.read.scan import Array
from calibreport.read.settle import Settled, Table
from calibreport.read.sources.inputs import Input
from calibreport.read.values.cells import ROW_KEYS
from calibreport.read.values.grades import Grade
from calibreport.read.values.replies import reply_text
from calibreport.text import as_text, cut

_LONGEST_TEXT = 500
_QUESTION = ("question", "problem", "input", "query", "prompt", "prompt.raw", "task")
_ANSWER = ("model_answer", "extracted_answer", "extracted_final_answer", "prediction", "predicted")
_EXPECTED = ("correct_answer", "expected", "expected_answer", "target", "gold", "ground_truth")


def find_examples(
    runs: Sequence[Run], files: Sequence[Input], settled: Sequence[Settled], count: int
) -> list[tuple[Example, ...]]:
    wanted: dict[int, dict[int, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    for number, run in enumerate(runs if count else ()):
        chosen = _most_confident(run.table, count)
        columns = (run.table[name][chosen] for name in ("file", "row", "confidence"))
        for file, row, confidence in zip(*(column.tolist() for column in columns), strict=True):
            wanted[file][row].append((number, confidence))
    found: list[list[Example]] = [[] for _ in runs]
    for file, rows in wanted.items():
        for chunk, start, indices in revisit(files[file], np.array(list(rows))):
            ids = chunk.values(settled[file].fields.get("id"))
            texts = _text_columns(chunk, files[file])
            for index in indices:
                shown = [_first_text(columns, index) for columns in texts]
                for number, confidence in rows[start + index]:
                    example = Example(cut(as_text(ids[index]), 100), confidence, *shown)
                    insort(found[number], example, key=_order)
                    del found[number][count:]
    return list(map(tuple, found))


def _order(example: Example) -> tuple[float, str, str, str, str]:
    return -example.confidence, example.id, example.question, example.answer, example.expected


def _most_confident(table: Table, count: int) -> Array:
    """Rows among which the examples are. Ties go by id or, failing that, later by their text."""
    confidence, question = table["confidence"], table["question"]
    wrong = np.flatnonzero((table["grade"] == Grade.WRONG) & ~np.isnan(confidence))
    if len(wrong) <= count:
        return wrong
    keys = np.where(question[wrong] < ROW_KEYS, 0, question[wrong])
    last = np.lexsort((keys, -confidence[wrong]))[count - 1]
    least = confidence[wrong[last]]
    chosen: Array = wrong[
        (confidence[wrong] > least) | ((confidence[wrong] == least) & (keys <= keys[last]))
    ]
    return chosen


def _text_columns(chunk: Chunk, file: Input) -> list[list[Column]]:
    """The columns that may hold the question, the model's answer and the expected one."""
    predicted, expected = (
        ([name] for name in file.options.match) if file.options.match else ([], [])
    )
    replies = (
        file.options.field.get("response")
        or chunk.roles.get("response")
        or candidates(tuple(chunk.fields))["response"]
    )

    def present(*names: str) -> list[str]:
        return [field for name in names for field in matches(name, chunk.fields)[:1]]

    answers, keys = present(*predicted, *_ANSWER), present(*expected, *_EXPECTED)
    # A plain `answer` is the model's if the key has another name, and else may be either.
    answers += present(*(["answer"] if keys else []), *replies)
    if not keys:
        (keys if answers else answers).extend(present("answer"))
    return [list(map(chunk.values, names)) for names in (present(*_QUESTION), answers, keys)]


def _first_text(columns: list[Column], index: int) -> str:
    for column in columns:
        value = column[index]
        if isinstance(value, list):  # A conversation's last message, or several right answers.
            last = value[-1] if value else None
            value = reply_text(last.get("content") or last) if isinstance(last, dict) else value
        if text := as_text(value):
            half = _LONGEST_TEXT // 2
            return text if len(text) <= _LONGEST_TEXT else f"{text[:half]} … {text[3 - half :]}"
    return ""
