"""The supervisor on small real processes. test_up.py has the whole site."""

import errno
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness.sites import is_alive, wait_for
from webapp.services import process
from webapp.services.claim import claim_data_dir
from webapp.services.errors import AlreadyRunningError, StartError
from webapp.services.process import Child
from webapp.services.supervisor import LONGEST_PAUSE_SECONDS, Supervisor, pause_after

KEEP_A_SLEEPER = """
from webapp.services.claim import claim_data_dir
from webapp.services.process import Child
from webapp.services.supervisor import Supervisor

with claim_data_dir(), Supervisor(print) as supervisor:
    supervisor.keep(Child("sleeper", ["sleep", "100"]))
    print(flush=True)
    supervisor.watch()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEWARD_DATA_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def supervisor():
    with claim_data_dir(), Supervisor(print) as supervisor:
        yield supervisor


@pytest.fixture
def other_supervisor(folder):
    """A supervisor in another process, and the pid of its child."""
    with subprocess.Popen([sys.executable, "-c", KEEP_A_SLEEPER], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        yield other, int((folder / "run" / "sleeper.pid").read_text())
        other.kill()


def shell(name, script):
    return Child(name, ["sh", "-c", script])


def logged_numbers(child):
    return [int(line) for line in child.log.read_text().split()]


def test_a_dead_child_is_restarted_without_the_forks_that_it_left(supervisor):
    child = shell("forker", "sleep 100 & echo $!; wait")
    supervisor.keep(child)
    [fork] = wait_for(lambda: logged_numbers(child))
    os.kill(int(child.pid_file.read_text()), signal.SIGKILL)
    supervisor.wait_until(lambda: len(logged_numbers(child)) == 2)
    assert not is_alive(fork)
    assert is_alive(logged_numbers(child)[1])


def test_a_child_that_keeps_dying_fails_the_start_with_its_last_words(supervisor):
    supervisor.keep(shell("doomed", "echo no room left; exit 3"))
    with pytest.raises(StartError, match=r"doomed exited.*\n  no room left$"):
        supervisor.wait_until(lambda: False)


def test_a_job_gives_the_output_of_this_run_only(supervisor):
    assert supervisor.run(shell("job", "echo first")) == "first"
    assert supervisor.run(shell("job", "echo second")) == "second"
    with pytest.raises(StartError, match="job exited"):
        supervisor.run(shell("job", "false"))


def test_later_children_stop_first_and_a_stubborn_one_is_killed(folder, monkeypatch):
    monkeypatch.setattr("webapp.services.supervisor.GRACE_SECONDS", 1)
    order = folder / "order"
    idle = "echo $$; sleep 100 & wait"
    server, client = (
        shell(name, f"trap 'echo {name} >> {order}; exit' TERM; {idle}")
        for name in ("server", "client")
    )
    stubborn = shell("stubborn", f"trap '' TERM; {idle}")
    with claim_data_dir(), Supervisor(print) as supervisor:
        supervisor.keep(server)
        supervisor.keep(client, stubborn)
        supervisor.wait_until(lambda: all(map(logged_numbers, (server, client, stubborn))))
    assert order.read_text().split() == ["client", "server"]
    assert not is_alive(*logged_numbers(stubborn))


def test_a_child_whose_pid_finds_no_room_is_still_stopped(monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    child = shell("sleeper", "echo $$; sleep 100")
    with claim_data_dir(), Supervisor(print) as supervisor:
        with monkeypatch.context() as patch:
            patch.setattr(os, "write", no_room)
            supervisor.keep(child)
        [pid] = wait_for(lambda: logged_numbers(child))
    assert not is_alive(pid)


def test_a_long_log_is_set_aside(supervisor, monkeypatch):
    monkeypatch.setattr(process, "LOG_BYTES", 5)
    child = shell("talker", "echo a long line; sleep 100")
    supervisor.keep(child)
    supervisor.wait_until(child.log.with_suffix(".log.old").exists)
    assert child.log.with_suffix(".log.old").read_text() == "a long line\n"
    assert child.log.read_text() == ""


def test_a_second_claim_is_refused_and_harms_nothing(other_supervisor):
    other, sleeper = other_supervisor
    with pytest.raises(AlreadyRunningError, match=f"process {other.pid}"), claim_data_dir():
        pass
    assert is_alive(sleeper)


def test_children_end_when_their_supervisor_is_killed(other_supervisor):
    other, sleeper = other_supervisor
    other.kill()
    assert wait_for(lambda: not is_alive(sleeper))


def test_the_next_claim_stops_a_child_that_outlived_its_lifeline(other_supervisor, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 1)
    other, sleeper = other_supervisor
    for child in psutil.Process(other.pid).children():
        if child.pid != sleeper:
            child.kill()
    other.kill()
    other.wait()
    assert is_alive(sleeper)
    with claim_data_dir():
        assert wait_for(lambda: not is_alive(sleeper), seconds=10)


def test_a_stale_pid_file_never_costs_a_bystander_its_life(folder):
    with subprocess.Popen(["sleep", "100"], start_new_session=True) as bystander:
        (folder / "run").mkdir()
        (folder / "run" / "web.pid").write_text(str(bystander.pid))
        with claim_data_dir(), suppress(subprocess.TimeoutExpired):
            bystander.wait(0.2)
        survived = bystander.poll() is None
        bystander.kill()
    assert survived


@given(st.integers(1, 10**6))
def test_pauses_grow_up_to_a_limit(deaths):
    assert 0 < pause_after(deaths) <= LONGEST_PAUSE_SECONDS
    assert pause_after(deaths + 1) == min(2 * pause_after(deaths), LONGEST_PAUSE_SECONDS)
