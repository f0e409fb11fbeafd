"""Periodic tasks. A match worker runs them, when no report waits to be ranked."""

import logging
import subprocess
from threading import Thread

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from tasks.app import app
from tasks.packing import Packing
from tasks.workers import catch_up, pools
from webapp.accounts import codes
from webapp.api import following
from webapp.imports import schedules
from webapp.imports import upkeep as imports
from webapp.intake import batches
from webapp.jobs import queue
from webapp.jobs.models import Role
from webapp.moderation import limits
from webapp.partners import upkeep as partners
from webapp.reports import lifecycle
from webapp.services.process import PYTHON
from webapp.shelters import invitations, stays

logger = logging.getLogger(__name__)
_packing = Packing()


@app.task(name="wake_for_due_jobs")
def wake_for_due_jobs() -> None:
    """Makes up for any message that the broker lost, and starts jobs that were put off."""
    for role in Role:
        queue.wake_for_due_jobs(role)


@app.task(name="tend_pools")
def tend_pools() -> None:
    """Follows the change log, renews snapshots, and takes a step towards the next matcher."""
    catch_up(str(tend_pools.request.hostname))
    _packing.tend(pools())
    if pools().prepare_next():
        tend_pools.apply_async(queue="upkeep")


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
