"""Reads and writes tables of boxes: `frame,x,y,w,h`, then any features as `f0,f1,...`."""

import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TextIO

import numpy as np

from reid_engine.spreadsheets import LongRow, read_rows
from reid_engine.video.detections import Detections, Flags, Floats, Labels

MAX_BYTES = 500_000_000
MOST_LINES = 20_000_000
MOST_COLUMNS = 10_000
MOST_PER_FRAME = 1000
# A table states no frame rate. The methods keep their accuracy at half or twice this one.
FRAMES_PER_SECOND = 25

_REQUIRED = ("frame", "x", "y", "w", "h")
_SYNONYMS = {"left": "x", "top": "y", "width": "w", "height": "h", "confidence": "score"}
_FEATURE = re.compile(r"f(?:eature)?[ _-]?(\d{1,6})")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_MOST_TITLE_ROWS = 50
# Squares and their sums stay far from overflowing.
_LARGEST = 1e15


class TableError(ValueError):
    """The message names the file, the line and the cause."""


@dataclass(frozen=True)
class BoxTable:
    """Columns are parsed only when asked for, so one that is not needed may hold anything."""

    name: str
    content: bytes
    separator: str
    header_line: int
    header: list[str]
    # The header in lower case, with synonyms replaced.
    columns: list[str]

    def detections(self, with_features: bool = True) -> Detections:
        """Boxes in pixels, with frame numbers as times at `FRAMES_PER_SECOND`."""
        features = sorted({name for name in self.columns if _FEATURE.fullmatch(name)})
        features.sort(key=len)
        values = self.numbers([*_REQUIRED, *(features if with_features else [])])
        frames, corners, sizes = values[:, 0], values[:, 1:3], values[:, 3:5]
        self.refuse(frames % 1 != 0, "the frame is not a whole number")
        self.refuse(sizes.min(axis=1) < 0, "the width or height is negative")
        _, frame_of, counts = np.unique(frames, return_inverse=True, return_counts=True)
        self.refuse(counts[frame_of] > MOST_PER_FRAME, f"the frame has over {MOST_PER_FRAME} boxes")
        boxes = np.hstack([corners, corners + sizes])
        return Detections(frames / FRAMES_PER_SECOND, boxes, values[:, 5:])

    def numbers(self, names: Sequence[str]) -> Floats:
        """(rows, names). Decimals may be written with points or with commas, but not both."""
        positions = [self._position(name) for name in names]
        pick = itemgetter(*positions, positions[0])
        values = array("d")
        point = comma = certain_comma = 0
        for line, row in self._rows():
            cells = pick(row)[:-1]
            joined = "".join(cells)
            point = point or ("." in joined and line)
            if "," in joined:
                comma = comma or line
                certain_comma = certain_comma or any(
                    "," in cell and not _THOUSANDS.fullmatch(cell.strip()) for cell in cells
                )
                cells = [cell.replace(",", ".") for cell in cells]
            try:
                values.extend(map(float, cells))
            except ValueError:
                bad = len(values) % len(names)
                cell = row[positions[bad]].strip()[:40]
                cause = f"is {cell!r}, which is not a number" if cell else "is empty"
                raise self._error(line, f"{names[bad]} {cause}") from None
        if comma and (point or not certain_comma):
            cause = "a comma could mark decimals or thousands. Write numbers like 1234.5"
            raise self._error(comma, cause)
        table = np.array(values).reshape(-1, len(names))
        self.refuse(~(abs(table).max(axis=1) < _LARGEST), "a value is infinite, NaN or too large")
        return table

    def words(self, name: str) -> list[str]:
        """A column of labels, which need not be numbers."""
        position = self._position(name)
        words = [row[position].strip() for _, row in self._rows()]
        self.refuse(np.array([not word for word in words]), f"{name} is empty")
        return words

    def refuse(self, wrong: Flags, cause: str) -> None:
        """Raises an error that names the first row that is flagged as wrong, if any is."""
        if wrong.any():
            raise self.error_at(int(wrong.argmax()), cause)

    def error_at(self, row: int, cause: str) -> TableError:
        line, _ = next(islice(self._rows(), row, None))
        return self._error(line, cause)

    def write(self, out: TextIO, labels: Labels) -> None:
        """The rows as they came, with commas between the cells, and `individual` from 1."""
        kept = itemgetter(*(i for i, name in enumerate(self.columns) if name != "individual"))
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow([*kept(self.header), "individual"])
        rows = zip(self._rows(), labels.tolist(), strict=True)
        writer.writerows([*kept(row), label + 1] for (_, row), label in rows)

    def _position(self, name: str) -> int:
        if (count := self.columns.count(name)) != 1:
            cause = "more than one column" if count else "no column"
            raise self._error(self.header_line, f"the header has {cause} named {name}")
        return self.columns.index(name)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        width, last_required = len(self.header), max(map(self._position, _REQUIRED))
        for line, row in _records(self.name, self.content, self.separator):
            if line <= self.header_line or not any(map(str.strip, row)):
                continue
            if any(map(str.strip, row[width:])) or len(row) <= last_required:
                raise self._error(line, f"the row has {len(row)} cells, and the header {width}")
            yield line, row[:width] + [""] * (width - len(row))

    def _error(self, line: int, cause: str) -> TableError:
        return TableError(f"{self.name}, line {line}: {cause}.")


def read_boxes(path: Path) -> BoxTable:
    """Finds the header, under any title and with any usual separator."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise TableError(f"{path.name} cannot be read: {error.strerror}.") from None
    if max(map(content.count, b"\r\n")) > MOST_LINES:
        raise TableError(f"{path.name} has more than {MOST_LINES:,} lines.")
    missing = set(_REQUIRED)
    for separator in ",;\t| ":
        for line, row in islice(_records(path.name, content, separator), _MOST_TITLE_ROWS):
            while row and not row[-1].strip():
                row.pop()
            if len(row) > MOST_COLUMNS:
                raise TableError(f"{path.name} has more than {MOST_COLUMNS:,} columns.")
            columns = [_column_name(cell) for cell in row]
            missing = min(missing, set(_REQUIRED) - set(columns), key=len)
            if not missing:
                return BoxTable(path.name, content, separator, line, row, columns)
    raise TableError(
        f"{path.name} needs a header with the columns {', '.join(_REQUIRED)}."
        f" Missing: {', '.join(name for name in _REQUIRED if name in missing)}."
    )


def _column_name(cell: str) -> str:
    name = cell.strip().lower()
    feature = _FEATURE.fullmatch(name)
    return f"f{int(feature[1])}" if feature else _SYNONYMS.get(name, name)


def _records(name: str, content: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    try:
        yield from read_rows(text, separator)
    except UnicodeDecodeError:
        raise TableError(f"{name} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except LongRow as error:
        raise TableError(f"{name}, line {error.line}: the row or a cell is far too long.") from None
