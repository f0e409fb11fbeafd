"""Tables that come from a spreadsheet, and people's text in one that a spreadsheet will open."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import IO

MOST_ROW_CHARACTERS = 1_000_000

# After a semicolon, tab or line break too: a spreadsheet that expects another separator
# ignores our quotes and begins a cell there. Some also take the full-width signs.
_FORMULA = re.compile(
    r"""(?:^|(?<=[;\t\r\n]))(?=(?:"|[^\S\t\r\n])*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
)


class LongRow(csv.Error):
    """Or a cell past `csv.field_size_limit`."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def read_rows(
    text: IO[str], separator: str, strict: bool = False, clean: Callable[[str], str] = str
) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its last line. `csv` alone would build a row of any size."""
    room = MOST_ROW_CHARACTERS

    def lines() -> Iterator[str]:
        nonlocal room
        while line := text.readline(room + 1):
            room -= len(line)
            if room < 0:
                raise LongRow(reader.line_num + 1)
            yield clean(line)

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            room = MOST_ROW_CHARACTERS
            yield reader.line_num, cells
    except csv.Error as error:
        if "field limit" in str(error):
            raise LongRow(reader.line_num) from None
        raise


def as_text(value: object) -> str:
    """With an apostrophe wherever a spreadsheet might begin a formula."""
    return "" if value is None else _FORMULA.sub("'", str(value))
