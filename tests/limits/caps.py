"""Runs a piece of a test in a fork, whose memory and CPU time the kernel caps."""

import faulthandler
import gc
import os
import pickle
import resource
import signal
import sys
import tempfile
import traceback

import psutil
import pytest

MEGABYTES = 200
# Many times what any refusal takes, and a small part of what a bomb would.
SECONDS = 20


class OverCap(AssertionError):
    pass


def capped(work, megabytes=MEGABYTES, seconds=SECONDS):
    """What `work` returns. The fork shares this test's connection and transaction."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    with tempfile.TemporaryFile() as answer:
        if (child := os.fork()) == 0:
            try:
                pickle.dump(_attempt(work, megabytes, seconds), answer)
                answer.flush()
            finally:
                os._exit(0)
        _, status, usage = os.wait4(child, 0)
        # The usage covers the processes that the fork started, too.
        if usage.ru_utime + usage.ru_stime > seconds or status:
            raise OverCap(f"Over {seconds} s of CPU time, or ended by signal {status & 0x7F}")
        answer.seek(0)
        result, failure = pickle.load(answer)
    if failure:
        raise (OverCap if "MemoryError" in failure else AssertionError)(failure)
    return result


def _attempt(work, megabytes, seconds):
    # A collection would copy each of the parent's pages.
    gc.freeze()
    most = psutil.Process().memory_info().data + megabytes * 10**6
    resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Left to the kernel, since no handler would run during a long call into C.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    faulthandler.register(signal.SIGPROF, sys.__stderr__, all_threads=False, chain=True)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work(), None
    except BaseException:
        return None, traceback.format_exc()
