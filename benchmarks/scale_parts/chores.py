"""What a site does besides showing pages: taking reports, ranking them, and its periodic tasks."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from tasks import matching, outbound, upkeep
from webapp.matching import matchers, pool, snapshots
from webapp.moderation import census
from webapp.reports.models import Report
from webapp.uploads.models import Crop, Embedding

VERSION = "made up"
_WITH_VECTORS = 500


def chores(shelter: Client, photo: bytes) -> dict[str, Callable[[], object]]:
    """Each leaves the database as it was."""
    listed = Report.objects.listed().order_by("-pk")
    pictured = listed.exclude(crops=None).exclude(chips=[])
    ranked = {
        "a lost report": pictured.filter(kind="lost")[0],
        "a shelter's animal": pictured.filter(organisation=1)[0],
        "a report with no photo": listed.filter(kind="lost", crops=None)[0],
    }
    pools = cache(_pools)

    def rank(report: Report) -> None:
        matching.rank_reports(pools(), [report.pk], 0)

    def send(address: str, **fields: object) -> None:
        file = SimpleUploadedFile("pet.jpg", photo)
        sender = shelter if address.startswith("/api/") else Client(SERVER_NAME="localhost")
        answer = sender.post(address, {"photo": file, **fields})
        assert answer.status_code in (202, 302), answer.text

    work: dict[str, Callable[[], object]] = {
        "Sending a search": partial(send, "/"),
        "Sending a report by the API": partial(
            send, "/api/v1/reports/", kind="found", latitude=30, longitude=-97, external_id="new"
        ),
        "Opening the map for choosing a place": partial(shelter.post, "/map/start/"),
        **{f"Ranking {name}": partial(rank, report) for name, report in ranked.items()},
        "Every 2 s, looking for messages to send": outbound.send_messages,
        "Every 2 s, finishing the API's jobs": outbound.finish_api_jobs,
        "Every 10 minutes, deleting what has expired": upkeep.delete_expired,
        "Every 10 minutes, writing reminders": outbound.write_reminders,
        "Every 10 minutes, the census": census.take,
    }
    return {name: partial(_undone, chore) for name, chore in work.items()}


def _undone(chore: Callable[[], object]) -> None:
    with transaction.atomic():
        chore()
        transaction.set_rollback(True)


def give_vectors() -> None:
    """To a few, so that a ranking's time is that of its queries. `scale_worker` times the index."""
    crops = Crop.objects.filter(report__in=Report.objects.listed()).order_by("-pk")[:_WITH_VECTORS]
    vectors = np.random.default_rng(0).normal(size=(_WITH_VECTORS, 64))
    Embedding.objects.bulk_create(
        Embedding(crop=crop, encoder_version=VERSION, vector=vector)
        for crop, vector in zip(crops, vectors, strict=True)
    )


def _pools() -> pool.Pools:
    snapshots.write(matchers.live())
    return pool.Pools()
