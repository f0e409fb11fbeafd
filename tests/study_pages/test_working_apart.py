"""A large study's long steps run in a process of their own."""

import signal
import subprocess

import pytest
from django.db import connection
from django.utils import timezone

from reid_engine.config import SetupError
from tasks import studies, study_child
from tasks.running import run_next
from tests.harness.sites import wait_for
from tests.study_pages.herd import grouped, handlers, run_worker
from webapp.jobs import queue
from webapp.jobs.models import Job, JobKind, Priority
from webapp.services.addresses import database_url
from webapp.studies import work
from webapp.studies.models import Stage


@pytest.fixture
def large(herd, monkeypatch):
    """Its network is to be made again. Each step of the worker is as short as it can be."""
    monkeypatch.setattr(studies, "MOST_CONCLUDED_HERE", 0)
    monkeypatch.setattr(studies, "STEP_SECONDS", 0)
    name = connection.settings_dict["NAME"]
    monkeypatch.setenv("DATABASE_URL", database_url().replace("/homeward?", f"/{name}?"))
    herd.results.all().delete()
    work.ask(herd, Stage.COMPARE)
    monkeypatch.setattr(studies, "_child", study_child.Child())
    yield herd
    studies._child.end_unless_at(herd.pk, None)


@pytest.fixture
def endless(monkeypatch):
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda command: popen(["sleep", "600"]))


def step():
    Job.objects.update(due_at=timezone.now())
    run_next("test", handlers())
    return studies._child._process


@pytest.mark.django_db(transaction=True)
def test_a_killed_child_is_started_again_and_outlives_its_worker(large, monkeypatch):
    step().kill()
    studies._child._process.wait()
    assert step() is None
    orphan = step()
    # Another worker, or this one restarted. The child cannot store while the study is held.
    monkeypatch.setattr(studies, "_child", study_child.Child())
    with work.transaction.atomic():
        work.hold(large.pk)
        wait_for(lambda: large.work.get().attempts, seconds=120)
        assert step() is None
    assert orphan.wait(120) == 0
    run_worker(large)
    assert grouped(large) == ["1-0 1-1", "2-0 2-1", "3-0 3-1"]


def test_a_waiting_person_gets_the_worker_while_the_child_goes_on(large, endless, monkeypatch):
    monkeypatch.setattr(studies, "STEP_SECONDS", 600)
    beats = []

    def sleep(seconds):
        beats.append(queue.request(JobKind.READ_UPLOAD, 1, None, Priority.SEARCH))

    monkeypatch.setattr(studies, "sleep", sleep)
    child = step()
    assert (step(), child.poll(), len(beats)) == (child, None, 1)


def test_a_change_or_a_deletion_ends_the_child(large, endless):
    first = step()
    work.ask(large, Stage.COMPARE)
    second = step()
    assert (first.poll(), second.poll()) == (-signal.SIGKILL, None)
    large.delete()
    assert (step(), second.poll(), Job.objects.count()) == (None, -signal.SIGKILL, 0)


def test_a_stage_whose_process_keeps_dying_fails_and_can_be_tried_again(herd, monkeypatch):
    def die_after_a_step(engine, current, steps=[]):  # noqa: B006
        steps.append(1)
        if len(steps) % 2:
            yield 0.5
        raise SetupError("It was killed.")

    monkeypatch.setitem(studies._STAGES, Stage.LEARN_PARTS, die_after_a_step)
    monkeypatch.setattr(studies, "STEP_SECONDS", 0)
    work.ask(herd, Stage.LEARN_PARTS)
    for _ in range(10):
        step()
    assert (herd.work.get().failed, Job.objects.count()) == (True, 0)
    work.retry(herd)
    assert work.count_attempt(herd.work.get())
