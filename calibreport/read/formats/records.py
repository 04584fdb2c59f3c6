"""Whole rows from a file in any generic format, for files of questions."""

from pathlib import Path

from calibreport.errors import InputError
from calibreport.read.faults import SEVERAL, broken_rows, refusal
from calibreport.read.formats.registry import GENERIC, format_of
from calibreport.read.mapping.roles import OBJECT_KEY
from calibreport.read.refusals import NotResultsError, UnreadableError
from calibreport.read.sources.inputs import Input, reading_faults


def read_records(path: Path) -> list[tuple[int, dict[str, object]]]:
    """Each row's line and its fields, less those that are null. A keyed row's key is its `id`."""
    file, records, broken = Input(path, path.name), [], 0
    try:
        with reading_faults():
            file = Input(path, path.name, size=path.stat().st_size)
        for chunk in format_of(file, GENERIC).read(file):
            broken += len(chunk.broken)
            records += [(line, chunk.record(n)) for n, line in enumerate(chunk.lines())]
        if broken:
            raise refusal([broken_rows(file, broken, SEVERAL)._replace(fix="Mend or remove it.")])
    except UnreadableError as error:
        raise InputError(f"{file.place(error.line)}: {error}") from None
    except NotResultsError as error:
        raise InputError(f"{file.place()}: no rows here ({error}).") from None
    for _, record in records:
        if OBJECT_KEY in record:
            record.setdefault("id", record.pop(OBJECT_KEY))
    return records
