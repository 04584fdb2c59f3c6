"""Write any results as small native JSONL, with no question or reply text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from calibreport.answers import Answers
from calibreport.api.converted import check_nothing_is_lost, file_names
from calibreport.errors import InputError
from calibreport.folder import CONVERSION_MANIFEST, updating
from calibreport.parallel.workers import Workers
from calibreport.read.load import PathLike, Reading, Results, read_answers
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.mapping.roles import KEPT, NAMES, matches, role_of
from calibreport.read.revisit import revisit
from calibreport.read.runs.assembly import NO_FILE, Run
from calibreport.read.runs.naming import stretches
from calibreport.read.runs.repeats import answer_keys, has_repeats
from calibreport.read.scan import Array
from calibreport.read.schedule import collector_paused
from calibreport.read.values.cells import publishable_id
from calibreport.read.values.grades import PRESUMED_WRONG
from calibreport.text import as_text, clean, did_you_mean, encodable, listed, quoted

_GRADES = np.array([None, True, False, "not_attempted", PRESUMED_WRONG], object)
_BATCH_ROWS = 50_000


def convert(
    source: "Results",
    output: "PathLike",
    *,
    keep: Sequence[str] = (),
    force: bool = False,
    **reading: Any,
) -> list[Path]:
    """Write small native JSONL with no question or reply text, and give the files' paths."""
    return convert_files(
        source, output, ReadOptions.from_keywords(**reading), keep=keep, force=force
    )


def convert_files(
    source: Results,
    output: PathLike,
    options: ReadOptions = NO_OPTIONS,
    *,
    keep: Sequence[str] = (),
    force: bool = False,
) -> list[Path]:
    """Write one file for each run under `output`, and give their paths.

    Only native fields and those in `keep` are written. Without `force`, a file is
    replaced only if an earlier conversion wrote it, it has not been edited since, and the new
    one holds all of its questions.
    """
    folder, keep = Path(output), list(dict.fromkeys([keep] if isinstance(keep, str) else keep))
    if native := [name for name in keep if name in NAMES and name != "response"]:
        raise InputError(f"--keep {quoted(native[0])}: this field is always written.")
    with Workers() as workers:
        reading = Reading(source, options, workers=workers)
    reading.raise_faults()
    runs = reading.assembly.runs
    inputs = {file.path.resolve() for file in reading.files}
    with collector_paused():
        cells = _Cells(reading, keep)
        with updating(folder, CONVERSION_MANIFEST) as update:
            names = file_names([run.name for run in runs], folder)
            for name, run in zip(names, runs, strict=True):
                if (path := folder / name).resolve() in inputs:
                    raise InputError(f"{clean(str(path))} is one of the inputs. Choose another -o.")
                update.stage(name, _lines(run, cells))
            if keep:
                _check_reads_alike([update.staging / name for name in names], reading, keep)
            if not force:
                update.check_clear()
                check_nothing_is_lost(update)
            update.commit(prune=False)
    return [folder / name for name in names]


def _check_reads_alike(files: list[Path], source: Reading, keep: list[str]) -> None:
    """A harness's own fields, if they are kept, can make a file pass for that harness's."""
    with suppress(InputError):
        if _essence(read_answers(files)) == _essence(source.answers()):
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


class _Cells:
    """Each file's ids and kept fields, which reading does not hold on to."""

    def __init__(self, reading: Reading, keep: list[str]) -> None:
        self.keep = keep
        self._columns: dict[int, dict[str, Array]] = {}
        rows, fields = defaultdict(list), dict[str, None]()
        for run in reading.assembly.runs:
            for number, mask in _by_file(run):
                rows[number].append(run.table["row"][mask])
        for number, parts in rows.items():
            wanted, id_field = np.concatenate(parts), reading.settled[number].fields.get("id")
            columns = {name: np.full(wanted.max() + 1, None) for name in ("id", *keep)}
            for chunk, start, _ in revisit(
                reading.files[number], wanted if id_field or keep else wanted[:0]
            ):
                fields.update(dict.fromkeys(chunk.fields))
                for name, column in columns.items():
                    found = (
                        id_field if name == "id" else next(iter(matches(name, chunk.fields)), None)
                    )
                    part = column[start : start + chunk.size]
                    part[:] = np.fromiter(chunk.values(found), object, len(part))
            self._columns[number] = columns
        for name in keep:
            if not matches(name, fields):
                raise InputError(
                    f"--keep {quoted(name)}: no row has it. {did_you_mean(name, fields)}"
                )

    def of(self, run: Run, name: str) -> Array:
        values = np.full(len(run.table["row"]), None)
        for number, mask in _by_file(run):
            values[mask] = self._columns[number][name][run.table["row"][mask]]
        return values


def _by_file(run: Run) -> list[tuple[int, slice]]:
    """A run's rows lie in one stretch for each file."""
    files = run.table["file"]
    return [(int(files[p.start]), p) for p in stretches(files) if files[p.start] != NO_FILE]


def _attempts(run: Run) -> Array | None:
    """Each row's attempt, or -1. Rows that were kept despite sharing one are numbered afresh."""
    table = run.table
    if not has_repeats(answer_keys(table)):
        return table["attempt"].astype(np.int64) - 1 if "attempt" in table else None
    order = np.argsort(table["question"], kind="stable")
    ordered, numbers = table["question"][order], np.empty(len(order), np.int64)
    numbers[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered) + 1
    return numbers


def _lines(run: Run, cells: _Cells) -> Iterator[bytes]:
    table, size = run.table, len(run.table["row"])
    ids = map(publishable_id, cells.of(run, "id"), map(int, table["question"]))
    columns = {"id": np.fromiter(ids, object, size)}
    if (attempts := _attempts(run)) is not None:
        columns["attempt"] = np.where(attempts < 0, np.array(None), attempts)
    # Fractions, unlike small percentages, are read back with no option. NaN is written as null.
    columns |= {"correct": _GRADES[table["grade"]], "confidence": table["confidence"]}
    recorded = table.get("recorded", table["confidence"])
    if (differs := ~np.isnan(recorded) & (recorded != table["confidence"])).any():
        columns["recorded_confidence"] = np.where(differs, recorded, np.nan)
    kept = {n: np.fromiter(map(_as_json, cells.of(run, n)), object, size) for n in cells.keep}
    # At the top level, a field such as `response` or `epoch` would be given a role.
    apart = {name: kept.pop(name) for name in cells.keep if name == KEPT or role_of(name)[0]}
    columns |= kept
    if apart:
        objects = map(dict, map(zip, repeat(apart), zip(*apart.values(), strict=True)))
        columns[KEPT] = np.fromiter(objects, object, size)
    names = {role: name for role, name in run.name._asdict().items() if name}
    keys, encoder = [*names, *columns], msgspec.json.Encoder(enc_hook=str)
    for start in range(0, size, _BATCH_ROWS):
        batch = [column[start : start + _BATCH_ROWS].tolist() for column in columns.values()]
        rows = zip(*map(repeat, names.values()), *batch, strict=False)
        yield encoder.encode_lines(list(map(dict, map(zip, repeat(keys), rows))))


def _as_json(value: Any) -> Any:
    if isinstance(value, str):
        return encodable(value)
    return value if value is None or isinstance(value, int | float | list) else as_text(value)
