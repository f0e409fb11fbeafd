"""Asking for work, taking it and handing it back."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from functools import partial

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from webapp.jobs.broker import send_news, wake
from webapp.jobs.models import Job, JobKind, Priority, Role

MOST_ATTEMPTS = 3
# Far longer than any batch takes. A worker that restarts frees its own jobs at once.
LEASE = timedelta(minutes=5)
_AFTER_AN_OUTAGE = timedelta(seconds=5)

_UPSERT = """
    INSERT INTO jobs_job AS job (kind, target, report_id, priority, due_at)
    VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (kind, target) DO UPDATE SET
        revision = job.revision + 1,
        attempts = 0,
        priority = LEAST(job.priority, excluded.priority),
        due_at = CASE job.worker WHEN '' THEN LEAST(job.due_at, excluded.due_at) ELSE job.due_at END
"""


def request(
    kind: JobKind, target: int, report_id: int | None, priority: int, delay: timedelta = timedelta()
) -> None:
    """Asking again for a job that is waiting adds nothing, so a delay gathers repeats."""
    with connection.cursor() as cursor:
        cursor.execute(_UPSERT, [kind.value, target, report_id, priority, timezone.now() + delay])
    if delay <= timedelta():
        transaction.on_commit(partial(wake, Role.doing(kind), priority))


def ahead_of(kind: JobKind, priority: int) -> timedelta:
    """The delay, which is negative, that puts a job before all of those."""
    first = due([kind]).filter(priority=priority).first()
    return first.due_at - timezone.now() - timedelta(seconds=1) if first else timedelta()


def due(kinds: Collection[str]) -> QuerySet[Job]:
    jobs = Job.objects.filter(kind__in=kinds, due_at__lte=timezone.now())
    return jobs.order_by("priority", "due_at")


@transaction.atomic
def claim(
    worker: str, batch_sizes: Mapping[JobKind, int], down_to: int = Priority.BACKGROUND
) -> list[Job]:
    """The most urgent job, with others like it. The attempt counts before the work starts."""
    free = due(batch_sizes).filter(priority__lte=down_to).select_for_update(skip_locked=True)
    first = free.first()
    if first is None:
        return []
    jobs = [first]
    # A job that failed runs alone, so that a file which kills workers takes no other with it.
    if not first.attempts:
        alike = free.filter(kind=first.kind, priority=first.priority, attempts=0)
        jobs += alike.exclude(pk=first.pk)[: batch_sizes[JobKind(first.kind)] - 1]
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        worker=worker, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
    )
    return jobs


def is_hopeless(job: Job) -> bool:
    return job.attempts >= MOST_ATTEMPTS


def finish(jobs: Sequence[Job]) -> None:
    for job in jobs:
        row = Job.objects.filter(pk=job.pk)
        if not row.filter(revision=job.revision).delete()[0]:
            row.update(worker="", due_at=timezone.now())
        if job.report_id:
            send_news(job.report_id)


def postpone(jobs: Sequence[Job]) -> int:
    """How many of them still exist."""
    retry_at = timezone.now() + timedelta(seconds=4 ** jobs[0].attempts - 1)
    return Job.objects.filter(pk__in=[job.pk for job in jobs]).update(worker="", due_at=retry_at)


def excuse(jobs: Sequence[Job]) -> None:
    """Takes the attempt back, so that no outage, however long, sets a good file aside."""
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        worker="", attempts=jobs[0].attempts, due_at=timezone.now() + _AFTER_AN_OUTAGE
    )


def release_held_by(worker: str) -> None:
    Job.objects.filter(worker=worker).update(worker="", due_at=timezone.now())


def wake_for_due_jobs(role: Role) -> None:
    job = due([kind for kind in JobKind if Role.doing(kind) == role]).first()
    if job:
        wake(role, Priority(job.priority))
