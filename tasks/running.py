"""Runs one batch of jobs, whatever their kind."""

import faulthandler
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import InterfaceError, OperationalError, connection

from webapp.health.outages import is_outage
from webapp.jobs import measures, queue
from webapp.jobs.models import Job, JobKind, Priority
from webapp.outbound.client import UnreachableError

logger = logging.getLogger(__name__)
# Celery replaces sys.stderr with an object that has no file behind it.
_STDERR = 2


@dataclass(frozen=True)
class Handler:
    # Takes the targets' ids and their priority. It must be safe to run twice. Wherever bulk
    # work yields, a search that has arrived meanwhile goes first.
    run: Callable[[Sequence[int], int], Iterator[None] | None]
    # Tells the sender, once a target has failed too often.
    give_up: Callable[[int], None] = lambda target: None
    batch_size: int = 1
    # After such a search, which leaves the cores to its ranking and its answer.
    rest_seconds: float = 0


@contextmanager
def dying_if_stuck() -> Iterator[None]:
    """A file that hangs a decoder then counts as one that crashes it. For one thread at a time."""
    faulthandler.dump_traceback_later(queue.LEASE.total_seconds(), exit=True, file=_STDERR)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def run_next(
    worker: str, handlers: Mapping[JobKind, Handler], down_to: int = Priority.BACKGROUND
) -> bool:
    """Whether there was anything to do."""
    sizes = {kind: handler.batch_size for kind, handler in handlers.items()}
    jobs = queue.claim(worker, sizes, down_to)
    if jobs:
        started = time.monotonic()
        _run(jobs, worker, handlers)
        measures.note_batch(jobs[0].kind, len(jobs), time.monotonic() - started)
    return bool(jobs)


def _run(jobs: Sequence[Job], worker: str, handlers: Mapping[JobKind, Handler]) -> None:
    first, handler = jobs[0], handlers[JobKind(jobs[0].kind)]
    try:
        if queue.is_hopeless(first):
            logger.error("Setting aside %s after %d attempts", first, first.attempts)
            handler.give_up(first.target)
        else:
            for _ in handler.run([job.target for job in jobs], first.priority) or ():
                # A retry runs alone, so that no other file's crash can use up its attempts.
                gives_way = first.priority >= Priority.BULK and not first.attempts
                if gives_way and run_next(worker, handlers, down_to=Priority.SEARCH):
                    time.sleep(handler.rest_seconds)
        queue.finish(jobs)
    except UnreachableError:
        # Someone else's server is down, which is no fault here.
        queue.postpone(jobs)
    except Exception as error:
        if is_outage(error):
            logger.exception("Putting off %s", ", ".join(map(str, jobs)))
            _excuse(jobs)
        # Deleting a report deletes its jobs, and a worker that was midway then stumbles.
        elif queue.postpone(jobs) == len(jobs):
            logger.exception("Could not do %s", ", ".join(map(str, jobs)))


def _excuse(jobs: Sequence[Job]) -> None:
    """Waits for the database if need be. Left held, the jobs would sit out their whole lease."""
    while True:
        try:
            return queue.excuse(jobs)
        except (InterfaceError, OperationalError):
            connection.close()
            time.sleep(1)
