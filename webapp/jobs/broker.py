"""Waking workers and those who wait for them, and knowing whether any worker is there."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from webapp.jobs.models import Priority, Role

logger = logging.getLogger(__name__)


@cache
def celery_app() -> Celery:
    app = Celery("homeward", broker=settings.BROKER_URL)
    app.conf.update(
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            # A worker empties its queues in the order it names them, so searches go first.
            "queue_order_strategy": "priority",
            "max_retries": 0,
            # A lost message costs nothing. But with this on, a worker whose acknowledgement
            # meets a dead broker keeps its one slot taken, and never listens again.
            "ack_emulation": False,
        },
    )
    return app


def wake(role: Role, priority: int) -> None:
    is_search = role == Role.VISION and priority == Priority.SEARCH
    try:
        celery_app().send_task("work", [role.value], queue="search" if is_search else role.value)
    except (OperationalError, RedisError):
        logger.warning("The broker is down. The job is saved, and runs when it is back.")


@cache
def valkey() -> Redis:
    url = settings.BROKER_URL.replace("redis+socket://", "unix://")
    return Redis.from_url(url, socket_timeout=2, retry=None)


def _channel(role: Role) -> str:
    return f"homeward:ready:{role}"


def announce(role: Role) -> None:
    """Stay subscribed to a channel. Unlike a heartbeat, that ends the moment this process does."""
    presence = valkey().pubsub()
    presence.subscribe(**{_channel(role): logger.debug})
    presence.run_in_thread(sleep_time=1, daemon=True, exception_handler=lambda *_: time.sleep(1))


def missing_roles() -> list[Role]:
    """Of those that a search needs. Raises RedisError when the broker is down."""
    roles = (Role.VISION, Role.MATCH)
    counts = valkey().pubsub_numsub(*map(_channel, roles))
    return [role for role, (_, count) in zip(roles, counts, strict=True) if not count]


def _news_channel(report_id: int) -> str:
    return f"homeward:news:{report_id}"


def send_news(report_id: int) -> None:
    with suppress(RedisError):
        valkey().publish(_news_channel(report_id), "")


@contextmanager
def hearing_news(report_id: int) -> Iterator[Callable[[float], None]]:
    """Gives a pause of so many seconds, which ends early when one of the report's jobs does.

    The first pause ends as soon as it is listening, so that nothing slips by unseen.
    """
    with closing(valkey().pubsub()) as news:

        def pause(seconds: float) -> None:
            try:
                if not news.subscribed:
                    news.subscribe(_news_channel(report_id))
                news.get_message(timeout=seconds)
            except RedisError:
                time.sleep(seconds)

        yield pause
