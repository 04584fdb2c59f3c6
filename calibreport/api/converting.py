"""Write any results as small native JSONL, with no question or reply text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from calibreport.answers import Answers, RunAnswers, Wants
from calibreport.api.conversion_folder import check_nothing_is_lost, file_names, record_origins
from calibreport.errors import InputError
from calibreport.folder import CONVERSION_MANIFEST, updating
from calibreport.ids import QuestionIds, publishable_id
from calibreport.parallel.workers import Workers
from calibreport.privacy import public_name
from calibreport.read.dividing import collector_paused
from calibreport.read.load import PathLike, Reading, Results, read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.roles import KEPT, NAMES, matches, role_of
from calibreport.read.values.grades import PRESUMED_WRONG
from calibreport.text import as_text, clean, did_you_mean, encodable, listed, quoted

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_BATCH_ROWS = 50_000


def convert(
    source: Results,
    output: PathLike,
    *,
    keep: Sequence[str] = (),
    force: bool = False,
    **reading: Any,
) -> list[Path]:
    """Write small native JSONL with no question or reply text, and give the files' paths.

    Args:
        source: A path, several paths or a DataFrame.
        output: The folder, which gets a file for each run.
        keep: Further fields to write, such as those to slice by.
        force: Replace a file even if it was edited, or holds what the new one lacks.
        **reading: The reading options, such as `scale=10`.
    """
    options = ReadOptions.from_keywords(**reading)
    folder, keep = Path(output), list(dict.fromkeys([keep] if isinstance(keep, str) else keep))
    if native := [name for name in keep if name in NAMES and name != "response"]:
        raise InputError(f"--keep {quoted(native[0])}: this field is always written.")
    with Workers() as workers:
        found = Reading(source, options, Wants(ids=True, keep=keep), workers)
        return _write(found, folder, keep, workers, force=force)


def _write(
    reading: Reading, folder: Path, keep: list[str], workers: Workers, *, force: bool
) -> list[Path]:
    answers, inputs = reading.answers_or_raise(), {r.file.path.resolve() for r in reading.results}
    for name in keep:
        if not matches(name, reading.fields):
            advice = did_you_mean(name, reading.fields)
            raise InputError(f"--keep {quoted(name)}: no row has it. {advice}")
    id_of = cache(partial(_public_id, answers.ids))
    with collector_paused(), updating(folder, CONVERSION_MANIFEST) as update:
        names = file_names([run.name for run in answers.runs], folder)
        runs = dict(zip(names, answers.runs, strict=True))
        for name, run in runs.items():
            if (path := folder / name).resolve() in inputs:
                raise InputError(f"{clean(str(path))} is one of the inputs. Choose another -o.")
            update.stage(name, _lines(run, id_of))
        if keep:
            _check_reads_alike([update.staging / name for name in names], answers, keep)
        if not force:
            update.check_clear()
            check_nothing_is_lost(update, workers)
        record_origins(update, {name: run.origin for name, run in runs.items()}, force=force)
        update.commit(prune=False)
    return [folder / name for name in names]


def _check_reads_alike(files: list[Path], source: Answers, keep: list[str]) -> None:
    """A harness's own fields, if they are kept, can make a file pass for that harness's."""
    with suppress(InputError):
        if _essence(read_answers(files)) == _essence(source):
            return
    raise InputError(
        f"With --keep {listed(keep)}, the output would not be read as its source is. "
        "Keep only the fields that you slice by."
    )


def _essence(answers: Answers) -> list[object]:
    """All that the figures depend on."""
    return [
        (run.name, *(array.tobytes() for array in (run.grade, run.question, confidence)))
        for run in answers.runs
        for confidence in [np.nan_to_num(run.confidence, nan=-1)]
    ]


def _lines(run: RunAnswers, id_of: Callable[[int], int | str]) -> Iterator[bytes]:
    names = {role: name for role, name in run.name._asdict().items() if name}
    encoder = msgspec.json.Encoder(enc_hook=str)
    for start in range(0, len(run.grade), _BATCH_ROWS):
        columns = _columns(run.take(slice(start, start + _BATCH_ROWS)), id_of)
        row = _row_type((*names, *columns))
        yield encoder.encode_lines(list(map(row, *map(repeat, names.values()), *columns.values())))


@cache
def _row_type(keys: tuple[str, ...]) -> Callable[..., object]:
    fields = {f"f{number}": key for number, key in enumerate(keys)}
    return msgspec.defstruct("Row", list(fields), rename=fields, gc=False)


def _columns(run: RunAnswers, id_of: Callable[[int], int | str]) -> dict[str, Iterable[Any]]:
    columns: dict[str, Iterable[Any]] = {"id": map(id_of, run.question.tolist())}
    if run.attempt is not None:
        columns["attempt"] = [None if number < 0 else number for number in run.attempt.tolist()]
    grades = np.array([False, True, None], object)[run.grade]
    for rows, word in (run.declined, "not_attempted"), (run.presumed_wrong, PRESUMED_WRONG):
        if rows is not None:
            grades[rows] = word
    # Fractions, unlike small percentages, are read back with no option. NaN is written as null.
    columns |= {"correct": grades.tolist(), "confidence": run.confidence.tolist()}
    if (recorded := run.recorded_confidence) is not None:
        differing = np.where(recorded == run.confidence, np.nan, recorded)
        columns["recorded_confidence"] = differing.tolist()
    kept = {name: map(_as_json, values) for name, values in run.kept.items()}
    # At the top level, a field such as `response` or `epoch` would be given a role.
    apart = {name: kept.pop(name) for name in run.kept if name == KEPT or role_of(name)[0]}
    objects = map(dict, map(zip, repeat(apart), zip(*apart.values(), strict=True)))
    return {**columns, **kept, **({KEPT: objects} if apart else {})}


def _public_id(ids: QuestionIds, key: int) -> int | str:
    text = ids.by_key.get(key, "")
    if _WHOLE_NUMBER.fullmatch(text):
        return int(text)
    return publishable_id(text if public_name(text) == text else None, key)


def _as_json(value: Any) -> Any:
    if isinstance(value, str):
        return encodable(value)
    return value if value is None or isinstance(value, int | float | list) else as_text(value)
