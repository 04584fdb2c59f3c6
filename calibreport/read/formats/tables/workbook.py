"""Excel workbooks. Sheets that hold no results are passed over."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from calibreport.grouping import grouped
from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.tables.headers import TOP_ROWS, Row, find_header, table_chunks
from calibreport.read.mapping.roles import roles_in
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import OLD_EXCEL, ZIP_START, Input, reading_faults

NAME = "workbook"

_SHEET_FIELD = "sheet"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,9})(\d{1,12})"[^>/]*>')


def recognises(file: Input, head: bytes) -> bool:
    if not head.startswith(ZIP_START):
        return head.startswith(OLD_EXCEL) and file.path.suffix.lower() in (".xls", ".xlsx")
    with file.open_zip() as archive:
        return "xl/workbook.xml" in archive.namelist()


def read(file: Input) -> Iterator[Chunk]:
    from python_calamine import CalamineError, CalamineWorkbook

    if not file.head().startswith(OLD_EXCEL):
        _check_extent(file)
    named = file.options.named_fields
    with reading_faults(CalamineError), file.path.open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names
        }
    headers = {
        name: find_header(list(islice(_rows(s), TOP_ROWS)), named) for name, s in sheets.items()
    }
    chosen = [name for name in sheets if headers[name][1][0]]
    chosen = chosen or sorted(sheets, key=lambda name: -sheets[name].height)[:1]
    for name in chosen:
        for chunk in table_chunks(_rows(sheets[name]), named):
            yield _on_sheet(chunk, name, len(chosen)) if len(chosen) > 1 else chunk


def _rows(sheet: Any) -> Iterator[Row]:
    """The sheet's rows. A cell that is merged down several rows belongs to each of them."""
    if not sheet.height:
        return
    ranges, left = sheet.merged_cell_ranges or (), sheet.start[1]
    merges = grouped((top, (column - left, bottom)) for (top, column), (bottom, _) in ranges)
    carried: dict[int, tuple[Any, int]] = {}
    for number, cells in enumerate(sheet.iter_rows()):
        for column, (value, bottom) in carried.items():
            if number <= bottom:
                cells[column] = value
        for column, bottom in merges.get(number, ()):
            if 0 <= column < len(cells):
                carried[column] = cells[column], bottom
        yield number + 1, cells


def _on_sheet(chunk: Chunk, sheet: str, sheets: int) -> Chunk:
    return replace(
        chunk,
        columns={_SHEET_FIELD: [sheet] * chunk.size, **chunk.columns},
        hints=chunk.hints.then(Hints(notes=[f"{sheets} sheets were read."])),
        sections=() if "model" in roles_in(chunk.columns) else (_SHEET_FIELD,),
    )


def _check_extent(file: Input) -> None:
    """A sheet is loaded as a full grid, so one stray cell far away could take all memory."""
    with file.open_zip() as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                xml = archive.read(member)
                if _cells_spanned(xml) > limits.SHEET_CELLS:
                    raise UnreadableError(
                        f"a sheet spans over {limits.SHEET_CELLS:,} cells, the limit. "
                        "Clear stray cells far from the table, or save it as CSV."
                    )


def _cells_spanned(xml: bytes) -> int:
    last = _FILLED_CELL.match(xml, max(xml.rfind(b"<c ", 0, xml.rfind(b"</c>")), 0))
    columns = {cell[1] for cell in _FILLED_CELL.finditer(xml)}
    return int(last[2]) * max(map(_column_number, columns)) if last else 0


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**n for n, letter in enumerate(reversed(letters)))
