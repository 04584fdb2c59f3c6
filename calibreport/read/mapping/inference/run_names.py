"""Where the names of a file's runs come from: its options, its fields or its path."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from calibreport.answers import UNNAMED_BENCHMARK
from calibreport.privacy import public_name
from calibreport.read.mapping.file_mapping import Signal, Spellings
from calibreport.read.mapping.roles import RUN_ROLES, path_of, plain
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import KINDS, TOO_MANY, Survey
from calibreport.read.values.columns import Array, codes_in
from calibreport.text import as_name, as_word, quoted

_PART_NUMBER = re.compile(
    r"(?i)[\W_]*(?:(?<![a-z])(?:part|shard|chunk|batch|rank)[\W_]?\d+(?:[\W_]?of[\W_]?\d+)?|\d+-of-\d+)"
)
_ROWS_TO_TELL_TEXT = 20
_QUESTIONS_IN_A_BENCHMARK = _WORDS_IN_A_SENTENCE = 10
_NEARLY_ALL = 0.9


def given_names(file: Input) -> dict[str, str]:
    """The names that options give, which beat those in the rows."""
    return _from_layout(file) | dict(file.options.set)


def default_names(file: Input, survey: Survey, fields: Mapping[str, Spellings]) -> dict[str, str]:
    """The names for rows that have none, from the file's path or from what wraps its rows."""
    hints, folders = survey.hints, PurePosixPath(file.name).parent.parts
    used = codes_in(name_codes(survey, *fields["model"])) if "model" in fields else []
    models = [survey.names[code] for code in used if code] or [hints.names.get("model", "")]
    spellings = {plain(part) for part in (models[0], *models[0].split("/"))} - {""}
    path = folders or file.path.absolute().parent.parts[-1:]
    if len(models) == 1 and file.frame is None and spellings & set(map(plain, path)):
        # The folder is the model's, so what is left of the path names the benchmark.
        model = rf"(?i)(?:^|[\W_]+){re.escape(models[0].split('/')[-1])}(?:[\W_]+|$)"
        stem = re.sub(model, "_", without_part_number(file.stem))
        folders = (*(f for f in folders if plain(f) not in spellings), stem.strip("_"))
    return {
        "model": as_name(hints.stem or file.stem) or "model",
        "benchmark": as_name("/".join(filter(None, folders))) or UNNAMED_BENCHMARK,
        "variant": "",
        **hints.names,
    }


def without_part_number(name: str) -> str:
    """
    >>> without_part_number("gsm8k.shard-03"), without_part_number("test-00001-of-00004")
    ('gsm8k', 'test')
    """
    return _PART_NUMBER.sub("", name)


def _from_layout(file: Input) -> dict[str, str]:
    if not (layout := file.options.layout):
        return {}
    parts = re.split(r"\{(.*?)\}", layout.strip("/"))
    pattern = "".join(
        f"(?P<{as_word(part)}>[^/]+?)" if n % 2 else re.escape(part).replace(r"\*", "[^/]*")
        for n, part in enumerate(parts)
    )
    depth = layout.strip("/").count("/")
    folders = PurePosixPath(file.name).parts[:-1]
    if len(folders) < depth:
        folders = file.path.absolute().parent.resolve().parts[1:]
    name = file.path.name if layout.endswith(file.path.suffix or "/") else file.stem
    path = "/".join([*folders, name][-depth - 1 :])
    if not (match := re.fullmatch(pattern, path)):
        raise UnreadableError(f"{quoted(path)} does not fit --layout {quoted(layout)}.")
    return {role: as_name(text) for role, text in match.groupdict().items()}


def name_codes(survey: Survey, *spellings: str) -> Array:
    """A field's codes, in which a stray "GPT-4" among many "gpt-4" has the usual spelling."""
    codes, names = survey.column("name", *spellings), survey.names
    used = codes_in(codes)
    if len(used) == 1 or len({as_word(names[code]) for code in used}) == len(used):
        return codes
    counts, usual, respelt = np.bincount(codes), dict[str, int](), np.arange(len(names))
    for code in sorted(used, key=lambda code: -counts[code]):
        best = usual.setdefault(as_word(names[code]), code)
        respelt[code] = best if 2 * counts[code] < counts[best] else code
    return respelt.astype(codes.dtype)[codes]


def names_for_gaps(
    survey: Survey,
    fields: Mapping[str, Spellings],
    fixed: dict[str, str],
    signals: Sequence[Signal],
) -> tuple[dict[str, str], list[str]]:
    """Failed calls often lack the names that every other row agrees on, and then take those."""
    fixed, notes = dict(fixed), []
    for role in (role for role in RUN_ROLES if role in fields):
        codes = name_codes(survey, *fields[role])
        if (used := codes_in(codes))[0]:
            continue
        graded = survey.column("grade", *signals[0].correct) != 0
        # Graded rows with no variant are the unnamed variant.
        is_own = graded[codes == 0].any() if role == "variant" else role in survey.hints.names
        if len(used) == 2 and not is_own:
            fixed[role] = survey.names[used[-1]]
        elif fixed[role]:
            notes.append(f"Rows with no {role} count as {public_name(fixed[role])}.")
    return fixed, notes


def is_text(values: Sequence[str], rows: int = 0, most_new: float = 0.5) -> bool:
    """Whether the distinct values in some rows look like questions rather than names."""
    sentences = sum(
        value.endswith(("?", "？")) or value.count(" ") >= _WORDS_IN_A_SENTENCE for value in values
    )
    return (
        any(len(value) > limits.LABEL_CHARACTERS for value in values)
        or (rows >= _ROWS_TO_TELL_TEXT and len(values) > most_new * rows)
        or 2 * sentences > len(values)
    )


def holds_names(survey: Survey, field: str, others: Mapping[str, Spellings]) -> bool:
    """Whether a field names benchmarks or variants, rather than holding the questions."""
    codes = survey.column("name", field)
    values = [survey.names[code] for code in codes_in(codes) if code]
    is_task = path_of(field)[-1] == "task"
    if TOO_MANY in values:
        return not is_task  # The limit on runs then refuses it.
    if is_text(values, int(np.count_nonzero(codes))):
        return False
    return not (is_task and _holds_questions(survey, codes, values, others))


def _holds_questions(
    survey: Survey, codes: Array, values: Sequence[str], others: Mapping[str, Spellings]
) -> bool:
    """Whether `task` holds questions, which models and attempts may each repeat."""
    if 2 * sum(v.endswith((".", "!", ":")) and v.count(" ") > 1 for v in values) > len(values):
        return True
    rows = codes != 0
    for role in ("model", "variant", "attempt"):
        other = survey.column(KINDS[role], *others.get(role, ()))
        rows &= other == other[rows.argmax()]
    tasks = [survey.names[code] for code in codes_in(codes[rows])]
    # A benchmark has several questions. Ids may start afresh in each.
    keys = survey.column("id", *others.get("id", ()))[rows]
    questions = len(np.unique((keys + codes[rows])[keys != 0])) + int((keys == 0).sum())
    if questions < _QUESTIONS_IN_A_BENCHMARK * len(tasks) and any(" " in v for v in values):
        return True
    return len(tasks) > max(_NEARLY_ALL * questions, 1) or is_text(tasks, questions)
