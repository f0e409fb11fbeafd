"""The workers that take jobs. The queues that one is started with decide which it is."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from celery import Task
from celery.signals import beat_init, task_prerun, worker_ready
from django.db import close_old_connections
from threadpoolctl import threadpool_limits

from tasks.app import app
from tasks.running import Handler, run_next
from webapp.jobs import broker, queue
from webapp.jobs.models import JobKind, Role
from webapp.services.process import ready_file
from webapp.storage import strays

if TYPE_CHECKING:
    from webapp.matching.pool import Pools

logger = logging.getLogger(__name__)


# The imports are inside, because torch and FAISS clash in one process on macOS.
@cache
def pools() -> "Pools":
    from webapp.matching.pool import Pools

    return Pools()


@cache
def _handlers(role: Role, worker: str) -> Mapping[JobKind, Handler]:
    if role == Role.MATCH:
        from tasks import matching

        return matching.start(pools())
    if role == Role.TRANSFER:
        from tasks import transfers

        return transfers.start()
    from reid_engine.engine import Engine
    from tasks import vision

    return vision.start(worker, Engine())


task_prerun.connect(close_old_connections)


@worker_ready.connect
def _begin(sender: Any, **_: Any) -> None:
    for role in Role:
        if role in app.amqp.queues.consume_from:
            try:
                _handlers(role, sender.hostname)
                queue.release_held_by(sender.hostname)
            except Exception as error:
                # Celery would log it and carry on, with a worker that can do nothing.
                logger.exception("The %s worker cannot start", role)
                raise SystemExit(1) from error
            # The models have the cores. Idle BLAS and OpenMP threads would spin on them.
            threadpool_limits(1)
            broker.announce(role)
            strays.start_sweeping()
            queue.wake_for_due_jobs(role)
    _say_ready(sender.hostname.partition("-")[0])


@beat_init.connect
def _begin_scheduling(**_: Any) -> None:
    _say_ready("scheduler")


def _say_ready(part: str) -> None:
    # A full disk must not stop a worker.
    with suppress(OSError):
        ready_file(part).touch()


@app.task(bind=True, name="work")
def work(task: "Task[Any, None]", role_name: str) -> None:
    role, worker = Role(role_name), str(task.request.hostname)
    if run_next(worker, _handlers(role, worker)):
        queue.wake_for_due_jobs(role)
