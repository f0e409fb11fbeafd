import errno
import json
import logging
import os
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from reid_engine.media.photo import check_photo
from tasks.running import Handler, run_next
from tests.webapp.factories import photo_file
from webapp.health.logs import JsonLines
from webapp.health.outages import is_outage
from webapp.jobs import queue
from webapp.jobs.models import Job, JobKind, Priority
from webapp.storage import bucket
from webapp.storage.disk import Disk

FULL = OSError(errno.ENOSPC, "No space left on device", "/media/ann.jpg")


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_full_disk_sets_no_job_aside(db):
    queue.request(JobKind.READ_UPLOAD, 1, None, Priority.BULK)
    set_aside, done = [], []
    for run in [raising(FULL)] * (queue.MOST_ATTEMPTS + 1) + [lambda ids, _: done.extend(ids)]:
        Job.objects.update(due_at=timezone.now())
        run_next("worker", {JobKind.READ_UPLOAD: Handler(run, set_aside.append)})
    assert (done, set_aside) == ([1], [])


@pytest.mark.parametrize(
    ("error", "status", "logged"),
    [
        (FULL, 503, "OSError: No space left on device"),
        (OperationalError("the server is down"), 503, "OperationalError: the server is down"),
        (ValueError("ann@example.org"), 500, "ValueError"),
    ],
)
def test_an_outage_asks_to_try_again_and_no_log_quotes_anyone(
    db, monkeypatch, caplog, error, status, logged
):
    monkeypatch.setattr("webapp.pages.sending.lifecycle.start", raising(error))
    answer = Client(raise_request_exception=False).post("/new/lost/")
    assert (answer.status_code, "Retry-After" in answer) == (status, status == 503)
    [record] = [record for record in caplog.records if record.levelno == logging.ERROR]
    line = JsonLines().format(record)
    assert json.loads(line).items() >= {"error": logged, "request": answer["X-Request-ID"]}.items()
    assert "ann@" not in line and "ann.jpg" not in line and "/new/lost" not in line


def test_a_file_that_did_not_fit_leaves_nothing_behind(tmp_path):
    content = ContentFile(b"half")
    content.chunks = lambda: (chunk() for chunk in (content.read, raising(FULL)))
    with pytest.raises(OSError, match="No space"):
        Disk(tmp_path).save("photo", content)
    assert list(tmp_path.iterdir()) == []


def test_a_local_copy_of_a_stored_file_goes_once_it_is_unused(tmp_path):
    for name in ("fresh", "unused"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "unused", (0, 0))
    bucket.delete_unused_copies(tmp_path)
    assert [copy.name for copy in tmp_path.iterdir()] == ["fresh"]


def test_a_worker_that_is_stuck_on_a_file_dies():
    stuck = (
        "import datetime, time, tasks.app, tasks.running as running\n"
        "running.queue.LEASE = datetime.timedelta(seconds=0.2)\n"
        "with running.dying_if_stuck(): pass\n"
        "time.sleep(0.4); print('spared', flush=True)\n"
        "with running.dying_if_stuck(): time.sleep(60)"
    )
    done = subprocess.run([sys.executable, "-c", stuck], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("spared\n", 1)
    assert "Timeout" in done.stderr


def test_a_photo_is_not_blamed_when_its_reader_cannot_start(monkeypatch):
    monkeypatch.setattr("reid_engine.media.opening._USUAL_HEADER_READS", 0)
    monkeypatch.setattr("psutil.Popen", raising(FULL))
    with pytest.raises(OSError) as failure:
        check_photo(photo_file().file)
    assert is_outage(failure.value)
