"""Reads a stranger's file in a process of its own, which is ended if it takes too much.

FFmpeg, openpyxl and the like build whatever a file's index or markup asks for. No check made
beforehand covers every way in which a small file can ask for gigabytes.
"""

import errno
import os
import pickle
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import ceil
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, TypeVar, cast

import psutil

Result = TypeVar("Result")

_WATCH_SECONDS = 0.01
# For each kind of file, so that many senders together need the memory of two.
_TURNS: defaultdict[str, threading.Semaphore] = defaultdict(partial(threading.Semaphore, 2))


class Allowance(NamedTuple):
    kind: str
    megabytes: float
    cpu_seconds: float


class Overrun(Exception):
    """The work took more than its allowance, or crashed its process."""


class NotTried(OSError):
    """The machine failed, as with a full disk or a stop. That is no fault of the file's."""


@contextmanager
def _blaming_the_machine() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NotTried(error.errno, error.strerror) from error


def confined(
    work: Callable[[], Result], allowance: Allowance, stdin: IO[bytes] | None = None
) -> Result:
    """Returns or raises what `work` does, which must be picklable, or else raises Overrun."""
    with _blaming_the_machine(), _TURNS[allowance.kind], tempfile.NamedTemporaryFile() as exchange:
        Path(exchange.name).write_bytes(pickle.dumps(work))
        seconds = str(ceil(allowance.cpu_seconds))
        command = [sys.executable, "-P", "-m", __name__, exchange.name, seconds]
        # NumPy would start a thread for each core, and they would spin.
        variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        with psutil.Popen(command, stdin=stdin or subprocess.DEVNULL, env=variables) as child:
            status = _watch(child, allowance.megabytes * 10**6)
        if status < 0 and -status not in (signal.SIGINT, signal.SIGTERM):
            raise Overrun
        if status:
            raise OSError(errno.ECHILD, f"The reading process ended with {status}")
        result, error = pickle.load(exchange)
    if error:
        raise error
    return cast(Result, result)


def confined_on(
    file: IO[bytes], work: Callable[[BinaryIO], Result], allowance: Allowance
) -> Result:
    """As `confined`, and `work` is given the file from its start."""
    with _shareable(file) as shared:
        return confined(partial(_on_stdin, work), allowance, shared)


def _watch(child: psutil.Popen, most_bytes: float) -> int:
    """Under a kernel's limit on memory FFmpeg would skip what it cannot hold, and succeed."""
    try:
        while True:
            with suppress(psutil.TimeoutExpired):
                return cast(int, child.wait(_WATCH_SECONDS))
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                if child.memory_info().rss > most_bytes:
                    raise Overrun
    finally:
        with suppress(psutil.NoSuchProcess):
            child.kill()


@contextmanager
def _shareable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    try:
        descriptor = file.fileno()
    except OSError:
        with tempfile.TemporaryFile() as copy:
            with _blaming_the_machine():
                file.seek(0)
                shutil.copyfileobj(file, copy)
                copy.flush()
            yield copy
        return
    file.flush()
    # The child moves it, and the caller's buffer would not know.
    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    try:
        yield file
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)


def _on_stdin(work: Callable[[BinaryIO], Result]) -> Result:
    sys.stdin.buffer.seek(0)
    return work(sys.stdin.buffer)


def _serve(exchange: Path, seconds: int) -> None:
    inherited = resource.getrlimit(resource.RLIMIT_CPU)[1]
    most = seconds if inherited == resource.RLIM_INFINITY else min(seconds, inherited)
    resource.setrlimit(resource.RLIMIT_CPU, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work = pickle.loads(exchange.read_bytes())
    answer: tuple[object, Exception | None]
    try:
        answer = work(), None
    except Exception as error:
        answer = None, error
    exchange.write_bytes(pickle.dumps(answer))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), int(sys.argv[2]))
