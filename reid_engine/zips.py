"""Opens a ZIP file, be it of photos, of boxes or a workbook, once its index shows no bomb."""

import io
import zlib
from enum import StrEnum
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

# Text and XML shrink up to about 70 times, and a bomb a thousand times.
MOST_GROWTH = 200
HARMLESS_BYTES = 50_000_000
# Room for 20,000 photos with long names, and a box file beside each.
MOST_INDEX_BYTES = 10_000_000
DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, zlib.error)

_ENCRYPTED = 0x1


class Fault(StrEnum):
    DAMAGED = "is damaged"
    TOO_MANY = "holds too many files"
    PASSWORD = "has a password"
    METHOD = "is packed in an unusual way"
    TOO_LARGE = "unpacks to far more than its own size"


class ZipError(ValueError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def open_zip(file: IO[bytes], most_growth: int = MOST_GROWTH) -> ZipFile:
    """Raises ZipError. Always give a member's `read` a size: its own may be false."""
    size = file.seek(0, io.SEEK_END)
    reader = _Reader(file)
    try:
        archive = ZipFile(reader)
    except ZipError:
        raise
    except DAMAGE as error:
        raise ZipError(Fault.DAMAGED) from error
    reader.has_index = True
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise ZipError(Fault.PASSWORD)
    # Python unpacks the other methods with no bound on memory.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ZipError(Fault.METHOD)
    if sum(member.file_size for member in members) > max(HARMLESS_BYTES, most_growth * size):
        raise ZipError(Fault.TOO_LARGE)
    # Members that share their bytes would each read the whole file.
    if sum(member.compress_size for member in members) > size:
        raise ZipError(Fault.DAMAGED)
    return archive


class _Reader:
    """`ZipFile` reads the whole index at once, and would fill the memory with a huge one."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.has_index = file, False
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > MOST_INDEX_BYTES and not self.has_index:
            raise ZipError(Fault.TOO_MANY)
        return self._file.read(size)
