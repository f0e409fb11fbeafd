"""A file that ends a decoder's work when the reading gets out of hand."""

import time
from math import inf
from typing import Any, BinaryIO


class Exhausted(Exception):
    pass


class MeteredFile:
    """Pillow walks a file's parts in Python and keeps many of them, so each read has a price."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.allow()

    def allow(self, reads: float = inf, cpu_seconds: float = inf, size: float = inf) -> None:
        """From now on. `size` leaves out a read of the whole file, which goes straight to C."""
        self._reads, self._bytes = reads, size
        self._deadline = time.thread_time() + cpu_seconds

    def read(self, size: int = -1, /) -> bytes:
        data = self._file.read(size)
        self._reads -= 1
        self._bytes -= len(data) if size >= 0 else 0
        if self._reads < 0 or self._bytes < 0 or time.thread_time() > self._deadline:
            raise Exhausted
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
