"""Periodic tasks. A match worker runs them, when no report waits to be ranked."""

import logging
import subprocess
import time
from threading import Thread
from typing import Any

from celery import Task
from celery.signals import task_postrun
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from tasks.app import app
from tasks.packing import Packing
from tasks.workers import pools, work
from webapp.accounts import codes
from webapp.api import following
from webapp.imports import schedules
from webapp.imports import upkeep as imports
from webapp.intake import batches
from webapp.jobs import measures, queue
from webapp.jobs.models import Role
from webapp.moderation import limits
from webapp.partners import upkeep as partners
from webapp.reports import lifecycle
from webapp.services.process import PYTHON
from webapp.shelters import invitations, stays

logger = logging.getLogger(__name__)
_packing = Packing()
_followed = {"at": 0.0}
_MOST_SECONDS_UNTENDED = 5


@app.task(name="wake_for_due_jobs")
def wake_for_due_jobs() -> None:
    """Makes up for any message that the broker lost, and starts jobs that were put off."""
    for role in Role:
        queue.wake_for_due_jobs(role)


@app.task(name="tend_pools")
def tend_pools() -> None:
    """Follows the change log, renews snapshots, and takes a step towards the next matcher."""
    _follow_changes(tend_pools)
    if pools().prepare_next():
        tend_pools.apply_async(queue="upkeep")


@task_postrun.connect(sender=work)
def _between_rankings(task: "Task[Any, None]", **_: Any) -> None:
    """A backlog keeps the periodic tasks waiting, and these two cannot wait for its end."""
    if time.monotonic() > _followed["at"] + _MOST_SECONDS_UNTENDED:
        _follow_changes(task)
        wake_for_due_jobs()


def _follow_changes(task: "Task[Any, None]") -> None:
    """Also while nobody searches, so that the next search has little of the log to read."""
    _followed["at"] = time.monotonic()
    if (position := pools().catch_up()) is not None:
        measures.note_position(str(task.request.hostname), position)
    _packing.tend(pools())


@app.task(name="start_imports")
def start_imports() -> None:
    schedules.start_due()


@app.task(name="delete_expired")
def delete_expired() -> None:
    sweeps = (
        *(lifecycle.delete_expired, imports.delete_expired, batches.delete_expired),
        *(stays.archive_unmatchable, invitations.delete_expired, codes.delete_unused_accounts),
        *(partners.delete_expired, following.delete_expired, limits.delete_expired),
        SessionStore.clear_expired,
    )
    for sweep in sweeps:
        # Each keeps a promise of its own, which another's failure must not break.
        try:
            sweep()
        except Exception:
            logger.exception("Could not sweep %s", sweep.__module__)


@app.task(name="learn")
def learn() -> None:
    _start_command("model", "learn", "--scheduled")


@app.task(name="back_up")
def back_up() -> None:
    if settings.BACKUP_DIR:
        _start_command("backup")


def _start_command(*arguments: str) -> None:
    """In a process of its own, so that searches go on meanwhile."""
    command = [*PYTHON, "-m", "webapp.cli", *arguments]
    Thread(target=subprocess.run, args=[command], daemon=True).start()
