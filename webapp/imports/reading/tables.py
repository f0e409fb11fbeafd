"""A CSV or XLSX file as a header and rows of text, read a row at a time."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from reid_engine.spreadsheets import LongRow, read_rows
from webapp.imports.reading.headers import claims_of
from webapp.refusals import Refusal

MOST_BYTES = 100_000_000
MOST_ROWS = 500_000
MOST_COLUMNS = 1_000
# Short rows are filled up. Written out, no file that is small enough has more.
MOST_CELLS = MOST_BYTES
# Excel's last row. It writes empty ones down to there, if they are formatted.
LAST_ROW = 2**20
# The header is looked for among this many rows.
TOP_ROWS = 50
_HEAD_BYTES = 2_000_000
_SEPARATORS = ",;\t|"
# A web page, JSON, a PDF, or something binary.
_NO_TABLE = re.compile(r'\s*(<[!?a-z]|\[?\s*\{\s*"|%PDF)|.{0,500}?\0\0', re.IGNORECASE | re.DOTALL)
# Postgres cannot store a NUL, and a byte order mark is no part of the first cell.
_INVISIBLE = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
# Accents are neither letters nor Latin. Normalising a run of them takes its length squared.
_LONG_RUN = re.compile(r"(?:[^\w\s\0-\u02ff]|[\uff9e\uff9f]){30,}+")


def recognised(cells: Sequence[str]) -> int:
    return len({claims[0].field for cell in cells[:MOST_COLUMNS] if (claims := claims_of(cell))})


def find_header(top: Sequence[Sequence[str]]) -> int:
    """The row with the most known names, or else the first that is about as wide as any."""
    scores = [recognised(cells) for cells in top]
    if max(scores) >= 2:
        return scores.index(max(scores))
    widths = [sum(map(bool, cells)) for cells in top]
    return next(number for number, width in enumerate(widths) if width >= 0.6 * max(widths))


def name_columns(cells: Sequence[str]) -> list[str]:
    """Each gets a name of its own."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, start=1):
        name = " ".join(cell.split())[:200]
        while not name or name in names:
            name = f"{name} ({number})".strip()
        names[name] = None
    return list(names)


def check_size(file: IO[bytes]) -> None:
    if file.seek(0, io.SEEK_END) > MOST_BYTES:
        raise too_large()
    file.seek(0)


def too_large() -> Refusal:
    words = _("The file is larger than %(most)d MB. Export a shorter period.")
    return Refusal(words % {"most": MOST_BYTES // 10**6})


def _too_many_rows(most: int) -> Refusal:
    words = _("The table has more than %(most)d rows. Export a shorter period.")
    return Refusal(words % {"most": most})


def _long_row(number: int) -> Refusal:
    words = _("Row %(row)d is far too long, or has a quotation mark that is not closed.")
    return Refusal(words % {"row": number})


def _not_a_table() -> Refusal:
    return Refusal(_("This is not a table that can be read. Save it as XLSX or as CSV UTF-8."))


class Table:
    """Of a CSV file. `workbooks.as_csv` makes one of an XLSX file. Raises Refusal."""

    def __init__(self, file: IO[bytes]) -> None:
        check_size(file)
        self._file = file
        head = file.read(_HEAD_BYTES)
        if len(head) == _HEAD_BYTES:
            head = head[: head.rfind(b"\n")]
        text = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        if text is None or _NO_TABLE.match(str(text)):
            raise _not_a_table()
        self._encoding = text.encoding
        lines = "".join(islice(io.StringIO(str(text), newline=""), 4 * TOP_ROWS))
        tops = {separator: _top(lines, separator) for separator in _SEPARATORS}
        self._separator = max(tops, key=lambda separator: _promise(tops[separator]))
        top = tops[self._separator]
        if not any(map(any, top)):
            is_long = len(lines) > csv.field_size_limit()
            raise _long_row(len(top) + 1) if is_long else Refusal(_("The file is empty."))
        self._header_row = find_header(top)
        self.header_cells = top[self._header_row]
        if len(self.header_cells) > MOST_COLUMNS:
            raise Refusal(_("The table has more than %(most)d columns.") % {"most": MOST_COLUMNS})
        self.header = name_columns(self.header_cells)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its number as a spreadsheet would show it."""
        self._file.seek(0)
        text = io.TextIOWrapper(self._file, self._encoding, newline="")
        number, padding = 0, [""] * len(self.header)
        most = min(MOST_ROWS, MOST_CELLS // len(self.header))
        try:
            for number, cells in enumerate(_parse(text, self._separator, strict=True), start=1):
                if number > (most + TOP_ROWS if any(cells) else LAST_ROW):
                    raise _too_many_rows(most)
                if number > self._header_row + 1 and any(cells):
                    yield number, cells + padding[len(cells) :]
        except UnicodeError as error:
            raise _not_a_table() from error
        except LongRow as error:
            raise _long_row(number + 1) from error
        except csv.Error as error:
            words = _("Row %(row)d has a quotation mark that is not closed where its cell ends.")
            raise Refusal(words % {"row": number + 1}) from error
        finally:
            if not text.closed:
                text.detach()


def _parse(text: IO[str], separator: str, strict: bool) -> Iterator[list[str]]:
    for _line, cells in read_rows(text, separator, strict, _clean):
        yield [cell.strip() for cell in cells]


def _clean(line: str) -> str:
    line = _INVISIBLE.sub("", line)
    if line.isascii():
        return line
    return unicodedata.normalize("NFC", _LONG_RUN.sub(_without_accents, line))


def _without_accents(run: re.Match[str]) -> str:
    return "".join(sign for sign in run[0] if unicodedata.category(sign)[0] not in "LM")


def _top(lines: str, separator: str) -> list[list[str]]:
    """As far as it can be read. The fault is named when the rows are."""
    top: list[list[str]] = []
    with suppress(csv.Error):
        top.extend(islice(_parse(io.StringIO(lines, newline=""), separator, False), TOP_ROWS))
    return top


def _promise(top: Sequence[Sequence[str]]) -> tuple[int, int]:
    header = top[find_header(top)] if top else []
    return recognised(header), len(header)
