"""One child process, which never outlives its parent for long and never runs twice.

Each child inherits a lock on its own pid file. The kernel releases that lock when the child and
its forks are gone, so a locked file names a live process of ours even after `kill -9`, and an
unlocked one is stale whoever has that pid now.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from reid_engine.folders import data_dir
from webapp.services.errors import StartError

# -P: a tasks.py in the current folder must not stand in for the package.
PYTHON = (sys.executable, "-P")
GRACE_SECONDS = 5
POLL_SECONDS = 0.05
LOG_BYTES = 10_000_000


@dataclass(frozen=True)
class Child:
    name: str
    command: Sequence[str]
    stop_signal: signal.Signals = signal.SIGTERM
    # For progress bars: write to the terminal, not to a log.
    visible: bool = False
    sockets: Sequence[int] = ()
    # Runs before each start, once no earlier process of this child is left.
    tidy: Callable[[], None] | None = None

    @property
    def log(self) -> Path:
        return data_dir() / "logs" / f"{self.name}.log"

    @property
    def pid_file(self) -> Path:
        return data_dir() / "run" / f"{self.name}.pid"


class Process:
    def __init__(self, child: Child) -> None:
        self.child = child
        self.started = time.monotonic()
        with child.pid_file.open("a+") as pid_file, child.log.open("ab") as log:
            take_over(pid_file)
            if child.tidy:
                child.tidy()
            self._log_start = log.tell()
            self._popen = subprocess.Popen(
                child.command,
                stdin=subprocess.DEVNULL,
                stdout=None if child.visible else log,
                stderr=None if child.visible else log,
                pass_fds=(pid_file.fileno(), *child.sockets),
                # Out of Ctrl-C's reach, so that children stop in order.
                start_new_session=True,
            )
            # On a full disk too, the child is running by now and must be kept track of.
            with suppress(OSError):
                os.write(pid_file.fileno(), b"%d" % self._popen.pid)
        self._lifeline = _lifeline(self._popen.pid, child.stop_signal)

    def exit_code(self) -> int | None:
        return self._popen.poll()

    def ask_to_stop(self) -> None:
        self._popen.send_signal(self.child.stop_signal)

    def end(self, grace: float = 0) -> None:
        """Wait up to `grace` seconds for the process, then kill whatever is left of it."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(grace)
        _signal_group(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        self._lifeline.kill()
        self._lifeline.communicate()

    def output(self) -> str:
        return self.child.log.read_bytes()[self._log_start :].decode(errors="replace").strip()

    def rotate_log(self) -> None:
        log = self.child.log
        with suppress(OSError):  # A deleted log or a full disk must not stop the site.
            if log.stat().st_size > LOG_BYTES:
                shutil.copyfile(log, log.with_suffix(".log.old"))
                os.truncate(log, 0)
                self._log_start = 0


def ready_file(part: str) -> Path:
    """There once a worker has loaded what it needs, for a container's health check."""
    return data_dir() / "run" / f"{part}.ready"


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def take_over(pid_file: IO[str]) -> None:
    """Lock and empty a pid file, first stopping any earlier process that still holds it."""
    pid_file.seek(0)
    pid = pid_file.read()
    signals = [signal.SIGINT, signal.SIGKILL]
    deadline = 0.0
    while not try_lock(pid_file):
        if time.monotonic() > deadline:
            if not signals:
                raise StartError(f"A process from an earlier start still holds {pid_file.name}.")
            next_signal = signals.pop(0)
            if pid:
                _signal_group(int(pid), next_signal)
            deadline = time.monotonic() + GRACE_SECONDS
        time.sleep(POLL_SECONDS)
    pid_file.seek(0)
    pid_file.truncate()


def _signal_group(leader: int, number: signal.Signals) -> None:
    # macOS answers "not permitted" for a group of zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def _lifeline(pid: int, stop_signal: signal.Signals) -> subprocess.Popen[bytes]:
    """A shell that stops `pid` when its input closes, as it does however this process dies."""
    script = f"read _; kill -{stop_signal:d} {pid}; sleep {GRACE_SECONDS}; kill -9 -{pid}"
    return subprocess.Popen(
        ["/bin/sh", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
