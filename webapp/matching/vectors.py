"""Reading reports' vectors from pgvector."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from django.db.models import BinaryField, Exists, Func, OuterRef, QuerySet
from pgvector.django import CosineDistance, HammingDistance

from reid_engine.search.scoring import mean_photos, unit
from reid_engine.values import Vectors
from webapp.indexing import found_first
from webapp.matching.sides import GROUP_FIELDS, Group, group_of
from webapp.reports.models import Report
from webapp.uploads.models import Crop, Embedding

# pgvector's binary form: two 16-bit numbers, then big-endian floats. Text is far slower to parse.
_HEADER_BYTES = 4
_REPORTS_AT_ONCE = 2000


@dataclass(frozen=True)
class Photos:
    """One report's crops, and a row of `vectors` for each."""

    crop_ids: tuple[int, ...]
    vectors: Vectors


def photos_by_report(crops: QuerySet[Crop], encoder_version: str) -> dict[int, Photos]:
    rows = (
        _embeddings(crops, encoder_version)
        .annotate(binary=Func("vector", function="vector_send", output_field=BinaryField()))
        .values_list("crop__report_id", "crop_id", "binary")
    )
    photos = {}
    for report_id, own in groupby(rows, key=lambda row: row[0]):
        _, crop_ids, binaries = zip(*own, strict=True)
        vectors = [np.frombuffer(binary, ">f4", offset=_HEADER_BYTES) for binary in binaries]
        photos[report_id] = Photos(crop_ids, np.array(vectors, np.float32))
    return photos


def listings_of(
    reports: QuerySet[Report], encoder_version: str
) -> Iterator[tuple[int, Vectors, Group]]:
    """What a gallery holds of them, in the order of their ids."""
    remaining = ordered = reports.only(*GROUP_FIELDS).order_by("pk")
    while some := {report.pk: report for report in remaining[:_REPORTS_AT_ONCE]}:
        crops = Crop.objects.listed().filter(report__in=list(some))
        for report_id, photos in photos_by_report(crops, encoder_version).items():
            yield report_id, photos.vectors, group_of(some[report_id])
        if len(some) < _REPORTS_AT_ONCE:
            return
        remaining = ordered.filter(pk__gt=max(some))


def listed_crop_ids(report_ids: Collection[int], encoder_version: str) -> dict[int, list[int]]:
    """In the order of their vectors in the index."""
    crops = Crop.objects.listed().filter(report__in=report_ids)
    rows = _embeddings(crops, encoder_version).values_list("crop__report_id", "crop_id")
    return {pk: [crop_id for _, crop_id in own] for pk, own in groupby(rows, lambda row: row[0])}


def nearest_reports(
    reports: QuerySet[Report], vectors: Vectors, encoder_version: str, most: int
) -> tuple[set[int], int]:
    """By a scan in Postgres: those with the nearest photos, and about how many others there are."""
    reports = reports.filter(Exists(Crop.objects.listed().filter(report=OuterRef("pk"))))
    count = reports.count()
    if count <= most:
        return set(reports.values_list("pk", flat=True)), 0
    query, crops = mean_photos([unit(vectors)])[0], Crop.objects.listed().filter(report__in=reports)
    stored = Embedding.objects.filter(encoder_version=encoder_version)
    # Among this many of all the site's, twice the shortlist will be of these reports.
    roughly = 2 * most * stored.count() // count
    if roughly < count:
        signs = "".join(np.where(query > 0, "1", "0"))
        alike = stored.order_by(HammingDistance("signs", signs))[:roughly]
        crops = crops.filter(found_first(alike, "crop"))
    nearest = _embeddings(crops, encoder_version).order_by(CosineDistance("vector", query))
    ids = set(nearest.values_list("crop__report_id", flat=True)[:most])
    return ids, count - len(ids)


def _embeddings(crops: QuerySet[Crop], encoder_version: str) -> QuerySet[Embedding]:
    embeddings = Embedding.objects.filter(crop__in=crops, encoder_version=encoder_version)
    return embeddings.order_by("crop__report_id", "crop__upload_id", "crop_id")
