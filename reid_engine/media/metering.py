"""A file that ends a decoder's work when the reading gets out of hand."""

import time
from typing import Any, BinaryIO

_JPEG_SCAN = b"\xff\xda"


class Exhausted(Exception):
    pass


class MeteredFile:
    """Pillow walks a file's parts in Python and keeps many of them, so each read has a price."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._last_byte = b""
        self.allow()

    def allow(
        self,
        reads: float = float("inf"),
        piecemeal_bytes: float = float("inf"),
        cpu_seconds: float = float("inf"),
        jpeg_scans: int | None = None,
    ) -> None:
        """From now on. Scans are counted from the present position, past the metadata."""
        self._reads, self._bytes, self._scans = reads, piecemeal_bytes, jpeg_scans
        self._deadline = time.thread_time() + cpu_seconds
        self._scans_start = self._file.tell()

    def read(self, size: int = -1, /) -> bytes:
        start = self._file.tell()
        data = self._file.read(size)
        self._reads -= 1
        self._bytes -= len(data) if size >= 0 else 0
        if self._scans is not None:
            # Each is a pass over the whole picture, and may be only a few bytes long.
            pixels = data[max(0, self._scans_start - start) :]
            self._scans -= (self._last_byte + pixels).count(_JPEG_SCAN)
            self._last_byte = pixels[-1:]
        spent = min(self._reads, self._bytes, self._scans or 0) < 0
        if spent or time.thread_time() > self._deadline:
            raise Exhausted
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
