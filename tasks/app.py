"""The Celery app. A message only wakes a worker, which then takes its jobs from Postgres."""

import os
from datetime import timedelta

import django
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
# The checks would load every page into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
django.setup()

from webapp.jobs.broker import celery_app  # noqa: E402

_UPKEEP = {
    "wake_for_due_jobs": timedelta(seconds=3),
    "tend_pools": timedelta(seconds=3),
    "delete_expired": timedelta(minutes=10),
    "start_imports": timedelta(minutes=10),
    "learn": timedelta(days=1),
    "back_up": timedelta(days=1),
}
_OUTBOUND = {
    "send_messages": timedelta(seconds=2),
    "finish_api_jobs": timedelta(seconds=2),
    "write_reminders": timedelta(minutes=10),
    "take_census": timedelta(minutes=10),
}

# With any receiver, Celery leaves the logging as Django has set it up.
setup_logging.connect(lambda **_: None, weak=False)

app = celery_app()
app.conf.update(
    # Celery would reconnect for each task. `workers` drops the connection only once it is broken.
    CELERY_DB_REUSE_MAX=10**9,
    # A periodic task is loaded only by the worker of its queue: see `webapp.services.parts`.
    imports=["tasks.workers"],
    beat_schedule={
        name: {
            "task": name,
            "schedule": interval,
            "options": {"queue": queue, "expires": 10 * interval.total_seconds()},
        }
        for queue, intervals in (("upkeep", _UPKEEP), ("outbound", _OUTBOUND))
        for name, interval in intervals.items()
    },
)
