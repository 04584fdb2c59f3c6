"""The question file → questions, all checked before the first is paid for."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from calibreport.elicit.asking.store import fingerprint
from calibreport.elicit.grading.choices import LETTERS
from calibreport.elicit.keys import Key, keyed_letters
from calibreport.errors import InputError
from calibreport.ids import id_lines, keys_of, publishable_id
from calibreport.read.formats.chunk import chunk_of
from calibreport.read.formats.records import read_records
from calibreport.read.mapping.roles import NAMES, candidates, matches, path_of, plain
from calibreport.text import as_text, encodable, listed, quoted

_NEVER_KEPT = {"question", "answer", "choices", "options", *map(plain, NAMES)}
_OPTION_PREFIXES = ("choices", "choice", "options", "option")

Row = Mapping[str, object]


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    key: str
    """The right answer, or its letter if there are choices."""
    choices: Sequence[str]
    slices: Mapping[str, str | None]


class _RowError(Exception):
    """A fault whose place the caller knows."""


def read_questions(path: Path, keep: Sequence[str], key_style: str | None) -> list[Question]:
    records = read_records(path)
    if not records:
        raise InputError(f"{path} holds no questions.")
    table = chunk_of([row for _, row in records], list)
    fields = [name for name, cells in table.fields.items() if cells.count(None) < len(cells)]
    kept = {name: table.values(_field_to_keep(name, fields)) for name in keep}
    questions: dict[str, Question] = {}
    keys: dict[str, Key] = {}
    repeats: Counter[str] = Counter()
    for index, (line, row) in enumerate(records):
        try:
            question = _question(row, {name: column[index] for name, column in kept.items()})
        except _RowError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        if not question.id:
            # Unlike a row number, this still pairs runs after the file is reordered.
            content = fingerprint(question.text, question.choices)
            repeats[content] += 1
            question = replace(question, id=_hashed(f"{content} {repeats[content]}"))
        if question.id in questions:
            raise InputError(f"{path}:{line}: this id was used before. Make each id unique.")
        questions[question.id] = question
        if question.choices:
            keys[question.id] = Key(f"{path}:{line}", question.key, question.choices)
    for question_id, letter in zip(keys, keyed_letters([*keys.values()], key_style), strict=True):
        questions[question_id] = replace(questions[question_id], key=letter)
    return list(questions.values())


def _field_to_keep(name: str, fields: Sequence[str]) -> str:
    found = matches(name, fields)
    if not found:
        raise InputError(f"--keep {quoted(name)}: no question has it. They have {listed(fields)}.")
    if _NEVER_KEPT & {plain(name), path_of(found[0])[0]}:
        raise InputError(
            f"--keep {quoted(name)}: the results never hold questions, choices or keys, and have"
            " fields of their own. Keep another field, or rename this one."
        )
    return found[0]


def _question(row: Row, kept: Row) -> Question:
    fields = {plain(name): value for name, value in row.items()}

    def required(name: str) -> str:
        if text := _text(fields.get(name), name):
            return text
        raise _RowError(f"`{name}` is missing or empty. The fields are {listed(row)}.")

    text, key = required("question"), required("answer")
    if any(value and path_of(name)[0] in ("image", "images") for name, value in row.items()):
        raise _RowError("this question has an image, and only text can be asked.")
    given_id = next((as_text(row[name]) for name in candidates(tuple(row))["id"]), "")
    return Question(
        id=_hashed(given_id) if text in given_id else _public(given_id),
        text=text,
        key=key,
        choices=_choices(row, key),
        slices={name: _text(value, name) or None for name, value in kept.items()},
    )


def _public(given_id: str) -> str:
    return given_id and publishable_id(given_id, int(keys_of(id_lines([given_id]))[0]))


def _hashed(text: str) -> str:
    return publishable_id(None, int(keys_of(id_lines([text]))[0]))


def _text(value: object, name: str) -> str:
    if isinstance(value, list | dict):
        raise _RowError(f"`{name}` must be a single text or number.")
    if isinstance(value, str):  # Unlike a name, a question keeps its lines.
        return encodable(value).strip()
    return as_text(value)


def _choices(row: Row, key: str) -> list[str]:
    """The options, from a list, a mapping by letter, or a field each (`option_a`, `A`)."""
    given = {plain(name): value for name, value in row.items() if value not in ("", [])}
    named = [given.get(plain(name)) for name in row if path_of(name)[0] in ("choices", "options")]
    options: object = named[0] if named else None
    # Bare `a` and `b` may be anything, unless the key is a letter.
    for prefix in [*_OPTION_PREFIXES, ""] if key.isalpha() and len(key) == 1 else _OPTION_PREFIXES:
        cells = (given.get(prefix + letter) for letter in LETTERS.lower())
        if len(lettered := list(takewhile(lambda cell: cell is not None, cells))) > 1:
            options = lettered
    if options is None:
        return []
    if isinstance(options, str):  # A table's cell.
        with suppress(ValueError, RecursionError):
            options = json.loads(options)
    if isinstance(options, dict) and "".join(sorted(options)).upper() == LETTERS[: len(options)]:
        options = [options[letter] for letter in sorted(options)]
    if isinstance(options, list) and 2 <= len(options) <= len(LETTERS):
        choices = [_text(option, "each choice") for option in options]
        if all(choices):
            return choices
    raise _RowError(
        f'`choices` must be a list of 2 to {len(LETTERS)} options, none empty, as in ["yes", "no"].'
    )
