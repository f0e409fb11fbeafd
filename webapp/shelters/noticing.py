"""Noticing that an animal is listed twice. A match worker does this after each ranking."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q, QuerySet

from reid_engine.media.fingerprint import is_copy
from reid_engine.search.bands import Band
from webapp.accounts.models import Organisation
from webapp.matching.sides import groups_for
from webapp.matching.vectors import photos_by_report
from webapp.reports.models import Kind, Report, Status
from webapp.shelters.models import Double, Stay
from webapp.uploads.models import Crop

if TYPE_CHECKING:
    from webapp.matching.pool import Pool

_MOST_OFFERED = 3


def note_doubles(pool: "Pool", report: Report) -> None:
    """Safe to repeat. A pair that people have decided on stays as it is."""
    shelter = report.organisation
    if shelter is None or not shelter.is_shelter or report.is_test or report.hidden:
        return
    if (report.kind, report.status) != (Kind.FOUND, Status.OPEN):
        # Or they would pile up for years. Reopening ranks it again, which brings them back.
        unanswered = Double.objects.filter(state=Double.State.OFFERED, proposed_by=None)
        unanswered.filter(Q(first=report) | Q(second=report)).delete()
        return
    others = mergeable_with(report, shelter)
    reasons = dict(_by_photo(pool, report)) | dict(_by_details(report, others))
    if not reasons:
        return
    with transaction.atomic():
        # Locked, so that none is deleted before its offer is stored.
        both = others | Report.objects.filter(pk=report.pk)
        there = both.filter(pk__in=[report.pk, *reasons]).order_by("pk")
        ids = set(there.select_for_update(no_key=True, of=["self"]).values_list("pk", flat=True))
        offers = [
            Double(first_id=min(report.pk, pk), second_id=max(report.pk, pk), reason=reasons[pk])
            for pk in ids - {report.pk}
            if report.pk in ids
        ]
        Double.objects.bulk_create(offers, ignore_conflicts=True)


def mergeable_with(report: Report, shelter: Organisation) -> QuerySet[Report]:
    """Another shelter's only if both are public, and the two shelters can trust each other."""
    alike = Report.objects.real().matched().exclude(pk=report.pk)
    alike = alike.filter(kind=Kind.FOUND, visibility=report.visibility, deceased=report.deceased)
    trusted = Q(pk=shelter.pk)
    if not report.is_private and shelter.verified:
        trusted |= Q(verified=True, kind=Organisation.Kind.SHELTER)
    if not report.is_private and shelter.coordinator_id:
        trusted |= Q(coordinator=shelter.coordinator_id)
    return alike.filter(organisation__in=Organisation.objects.filter(trusted))


def _by_details(report: Report, others: QuerySet[Report]) -> Iterator[tuple[int, Double.Reason]]:
    ways = []
    if number := Stay.objects.filter(report=report).values_list("number", flat=True).first():
        same = Q(stay__number=number, organisation=report.organisation_id)
        ways.append((Double.Reason.NUMBER, same))
    if report.chips:
        ways.append((Double.Reason.CHIP, Q(chips__overlap=report.chips)))
    for reason, same in ways:
        found = list(others.filter(same).order_by().values_list("pk")[: _MOST_OFFERED + 1])
        # What more than a few share is a stand-in, such as 000000000 for "no chip".
        if len(found) <= _MOST_OFFERED:
            yield from ((pk, reason) for (pk,) in found)


def _by_photo(pool: "Pool", report: Report) -> Iterator[tuple[int, Double.Reason]]:
    crops = report.crops.listed()
    photos = photos_by_report(crops, pool.matcher.encoder_version).get(report.pk)
    if photos is None:
        return
    groups = groups_for(report, [Kind.FOUND], private=report.is_private)
    hits = pool.search(photos.vectors, _MOST_OFFERED + 1, groups, {report.pk})
    prints: dict[int, list[bytes]] = {pk: [] for pk in (report.pk, *(hit.key for hit in hits))}
    stored = Crop.objects.listed().filter(report__in=prints).values_list("report", "fingerprint")
    for report_id, fingerprint in stored:
        prints[report_id].append(bytes(fingerprint))
    reasons = {}
    for hit in hits:
        if any(is_copy(*pair) for pair in product(prints[report.pk], prints[hit.key])):
            reasons[hit.key] = Double.Reason.COPY
        elif hit.band is Band.LIKELY:
            reasons[hit.key] = Double.Reason.PHOTOS
    # Likewise, a picture that says "no photo yet".
    if len(reasons) <= _MOST_OFFERED:
        yield from reasons.items()
