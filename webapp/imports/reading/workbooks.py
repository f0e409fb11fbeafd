"""An XLSX file as CSV, which is ten times quicker to read again."""

import csv
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import IO, Any

from django.utils.translation import gettext as _

from reid_engine.confinement import Allowance, Overrun, confined_on
from reid_engine.zips import Fault, ZipError, open_zip
from webapp.imports.reading import tables
from webapp.refusals import Refusal

MOST_UNPACKED = 3 * tables.MOST_BYTES
# For the smallest workbook. Each grows with the unpacked size, the time up to a job's lease.
_MEGABYTES, _MOST_MEGABYTES = 250, 1500
_SECONDS, _MOST_SECONDS = 10, 240


class _Unreadable(Exception):
    pass


def unpacked_size(file: IO[bytes]) -> int:
    """As its index states it, and 0 for any file that is no ZIP. Raises Refusal."""
    file.seek(0)
    try:
        if file.read(4) != b"PK\x03\x04":
            return 0
        size = sum(member.file_size for member in open_zip(file).infolist())
    except ZipError as error:
        is_large = error.fault in (Fault.TOO_LARGE, Fault.TOO_MANY)
        raise _too_large() if is_large else _unreadable() from error
    finally:
        file.seek(0)
    if size > MOST_UNPACKED:
        raise _too_large()
    if size == 0:
        raise _unreadable()
    return size


@contextmanager
def as_csv(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Any other file is passed through. Raises Refusal."""
    tables.check_size(file)
    if not (megabytes := unpacked_size(file) / 10**6):
        yield file
        return
    allowance = Allowance(
        "workbook",
        min(_MEGABYTES + 10 * megabytes, _MOST_MEGABYTES),
        min(_SECONDS + 2 * megabytes, _MOST_SECONDS),
    )
    with tempfile.NamedTemporaryFile() as converted:
        try:
            confined_on(file, partial(_convert, Path(converted.name)), allowance)
        except Overrun as error:
            raise _too_large() from error
        except _Unreadable as error:
            raise _unreadable() from error
        tables.check_size(converted)
        yield converted


def _too_large() -> Refusal:
    return Refusal(_("The workbook is too large. Export a shorter period, or save it as CSV."))


def _unreadable() -> Refusal:
    return Refusal(_("This workbook cannot be read. Save it again as XLSX or as CSV UTF-8."))


def _convert(target: Path, file: IO[bytes]) -> None:
    """In a process that has no translations. It stops once the table would be refused."""
    with target.open("wb") as converted, TextIOWrapper(converted, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        for cells in islice(_readable_rows(file), tables.LAST_ROW + 1):
            writer.writerow(cells)
            if converted.tell() > tables.MOST_BYTES:
                break


def _readable_rows(file: IO[bytes]) -> Iterator[list[str]]:
    try:
        yield from _rows(file)
    except Exception as error:  # A damaged workbook makes openpyxl raise nearly anything.
        raise _Unreadable from error


def _rows(file: IO[bytes]) -> Iterator[list[str]]:
    """Sheets such as Dogs and Cats follow each other, under all their columns."""
    # It takes a quarter of a second to load, which a CSV file is spared.
    from openpyxl import load_workbook

    warnings.simplefilter("ignore")
    with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
        sheets = _sheets_of_animals(book)
        header = list(dict.fromkeys(name for *_, names in sheets for name in names))
        yield from [[]] * (sheets[0][1] if sheets else 0)
        yield header
        for sheet, header_row, names in sheets:
            # Those at a sheet's end are only formatted, and may be a million.
            empty = 0
            for cells in islice(_cells(sheet), header_row + 1, tables.LAST_ROW):
                if any(cells):
                    yield from [[]] * empty
                    by_name = dict(zip(names, cells, strict=False))
                    yield [by_name.get(name, "") for name in header]
                empty = 0 if any(cells) else empty + 1


def _sheets_of_animals(book: Any) -> list[tuple[Any, int, list[str]]]:
    """With each one's header row and names. A sheet of totals or notes has few known names."""
    found = []
    for sheet in book.worksheets:
        # Some programs state a wrong size, which would cut rows off.
        sheet.reset_dimensions()
        top = list(islice(_cells(sheet), tables.TOP_ROWS))
        if sheet.sheet_state == "visible" and any(map(any, top)):
            row = tables.find_header(top)
            found.append((sheet, row, tables.name_columns(top[row])))
    best = max((tables.recognised(names) for *_, names in found), default=0)
    return [sheet for sheet in found if tables.recognised(sheet[2]) > best / 2] or found[:1]


def _cells(sheet: Any) -> Iterator[list[str]]:
    for row in sheet.iter_rows():
        cells = [_text(cell) for cell in row[: tables.MOST_COLUMNS + 1]]
        # Colouring a whole row can give it all of Excel's columns.
        while len(row) > tables.MOST_COLUMNS and cells and not cells[-1]:
            cells.pop()
        yield cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # A format such as 00000 shows the zeros that an id or a microchip number begins with.
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return str(value).strip()
