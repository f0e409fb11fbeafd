"""The caps bite, so the other tests here can fail."""

import io
import os
import signal
import unicodedata
from functools import partial

import pytest
from PIL import Image

from reid_engine.confinement import Allowance, NotTried, Overrun, confined, confined_on
from tests.limits import pictures
from tests.limits.caps import OverCap, capped
from tests.limits.texts import accents

ALLOWANCE = Allowance("test", megabytes=100, cpu_seconds=1)


def test_an_unguarded_decoder_hits_the_cap_on_memory():
    bomb = pictures.png(10_000, 10_000, pictures.flat_rows(10_000, 10_000))
    with pytest.raises(OverCap, match="MemoryError"):
        capped(lambda: Image.open(io.BytesIO(bomb)).convert("RGB").size)


def test_an_unguarded_call_into_c_hits_the_cap_on_time():
    with pytest.raises(OverCap, match="CPU time"):
        capped(partial(unicodedata.normalize, "NFC", accents(10**6)), seconds=0.2)


def test_a_failure_in_the_fork_fails_the_test():
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        capped(lambda: 1 / 0)


@pytest.mark.parametrize(
    "work",
    [partial(list, range(10**7)), partial(sum, range(10**12)), os.abort],
    ids=["memory", "time", "crash"],
)
def test_confined_work_is_ended(work):
    def attempt():
        with pytest.raises(Overrun):
            confined(work, ALLOWANCE)

    capped(attempt, megabytes=1000)


def test_stopping_the_site_is_not_blamed_on_the_file():
    with pytest.raises(NotTried):
        confined(partial(signal.raise_signal, signal.SIGTERM), ALLOWANCE)


def test_confined_work_leaves_the_callers_file_where_it_was(tmp_path):
    with (tmp_path / "file").open("w+b") as file:
        file.write(content := bytes(range(256)) * 100)
        file.seek(0)
        start = file.read(5)
        assert b"".join(confined_on(file, list, ALLOWANCE)) == content
        assert start + file.read() == content
