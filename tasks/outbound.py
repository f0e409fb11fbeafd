"""The outbound worker's tasks. It alone waits on other people's servers, so no search does."""

from threading import Thread
from typing import Any

from celery.signals import worker_ready

from tasks.app import app
from webapp.alerts import digests, outbox, standing
from webapp.api import following
from webapp.moderation import census
from webapp.webhooks.courier import Courier


@worker_ready.connect
def _start_courier(**_: Any) -> None:
    """In a thread of its own, so that webhooks and mail never wait for each other."""
    Thread(target=Courier().run, daemon=True).start()


@app.task(name="send_messages")
def send_messages() -> None:
    outbox.send_due()


@app.task(name="finish_api_jobs")
def finish_api_jobs() -> None:
    following.finish_due()


@app.task(name="write_reminders")
def write_reminders() -> None:
    digests.write_digests()
    standing.ask_old_reports()
    standing.archive_unanswered()


@app.task(name="take_census")
def take_census() -> None:
    census.take()
