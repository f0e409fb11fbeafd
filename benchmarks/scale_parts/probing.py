"""What a vision worker would leave for a match worker, and what that one makes of it."""

import time
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from benchmarks.scale_parts.filling import PICTURE
from benchmarks.scale_parts.vectors import Population
from reid_engine.values import Vectors
from webapp.jobs.waiting import is_working_on, wait_until
from webapp.matching import matchers
from webapp.reports import lifecycle
from webapp.reports.models import Report
from webapp.uploads.models import Crop, Embedding


@transaction.atomic
def store_vectors(population: Population) -> None:
    """One for each crop, whose ids begin at 1."""
    crop_ids, cursor = iter(range(1, Crop.objects.count() + 1)), connection.cursor()
    batches = population.batches(Crop.objects.count(), seed=2)
    cursor.execute("SET LOCAL session_replication_role = replica")
    columns = "uploads_embedding (crop_id, encoder_version, vector)"
    with cursor.copy(f"COPY {columns} FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int8", "text", "bytea"])
        for batch in batches:
            # pgvector's binary form.
            header = np.array([batch.shape[1], 0], ">u2").tobytes()
            for vector in batch.astype(">f4"):
                copy.write_row((next(crop_ids), population.version, header + vector.tobytes()))
    cursor.execute("ANALYZE uploads_embedding")


def _embedded(vector: Vectors, **fields: Any) -> Report:
    report = Report.objects.create(**fields)
    with lifecycle.changing(report.pk):
        crop = report.crops.create(
            picture=PICTURE, detections={}, box=[0, 0, 1, 1], fingerprint=np.random.bytes(2048)
        )
        version = matchers.live().encoder_version
        Embedding.objects.create(crop=crop, encoder_version=version, vector=vector)
    return report


def search(vector: Vectors, **details: str) -> tuple[list[int], float]:
    """Its candidates as the worker stored them, and the seconds from its embedding to then."""
    report = _embedded(vector, **details)
    start = time.perf_counter()
    assert wait_until(report.pk, lambda: not is_working_on(report.pk), 300)
    seconds, found = time.perf_counter() - start, report.candidates.values_list("other", flat=True)
    ids = list(found)
    lifecycle.delete(report)
    return ids, seconds


def seconds_until_found(vector: Vectors) -> float:
    """For a new report. Then it and its runner-up are closed, and neither may be found again."""
    now = timezone.now()
    new = _embedded(vector, kind="found", species="dog", status="open", published_at=now)
    start = time.perf_counter()
    (first, second, *_), _ = search(vector)
    seconds = time.perf_counter() - start
    assert first == new.pk, "The new report was not found."
    for report in Report.objects.filter(pk__in=[first, second]):
        lifecycle.close(report)
    again, _ = search(vector)
    assert len(again) == 20 and not {first, second} & set(again), "A closed report was returned."
    return seconds
