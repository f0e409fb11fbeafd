"""A report's way from a search to being closed or deleted."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation
from webapp.jobs.models import JobKind, Priority
from webapp.jobs.queue import ahead_of, request
from webapp.jobs.waiting import check_room
from webapp.matching.matchers import request_missing_embeddings
from webapp.refusals import Refusal
from webapp.reports import checks
from webapp.reports.actors import Actor
from webapp.reports.changes import record_change, record_changes_of
from webapp.reports.chips import MOST_TRIED
from webapp.reports.models import UNPUBLISHED, Kind, Report, Status, Visibility

# With the sweep's interval, under the day that we promise.
UNPUBLISHED_LIFETIME = timedelta(hours=23)


@contextmanager
def changing(report_id: int, priority: int = Priority.SEARCH) -> Iterator[Report]:
    """Every change to a report or its crops happens inside this, which asks for what follows.

    Raises Report.DoesNotExist if it was deleted meanwhile.
    """
    with transaction.atomic():
        report = Report.objects.lock(report_id)
        if report is None:
            raise Report.DoesNotExist
        yield report
        crops = report.crops.filter(chosen=True)
        request_missing_embeddings(crops, priority)
        if report.status != Status.SEARCH:
            _request_pictures(report, max(priority, Priority.PERSON))
        request_ranking(report, priority)
        record_change(report)


def _request_pictures(report: Report, priority: int) -> None:
    """Ahead of the unread photos, or none of an import could be found until its last was read."""
    unmade = report.crops.filter(chosen=True, picture="", failed=False)
    for crop_id in unmade.values_list("pk", flat=True):
        delay = ahead_of(JobKind.READ_UPLOAD, priority) if report.is_published else timedelta()
        request(JobKind.MASK_CROP, crop_id, report.pk, priority, delay)


def request_ranking(report: Report, priority: int) -> None:
    """Nobody waits for bulk work, so it is ranked just once, when its last picture is made."""
    if priority >= Priority.BULK and report.is_published:
        unmade = report.crops.filter(chosen=True, failed=False, picture="")
        if unmade.exists() or report.uploads.filter(state="waiting").exists():
            return
    request(JobKind.RANK_REPORT, report.pk, report.pk, priority)


def note_failure(report: Report) -> None:
    """Of one of a locked report's files, which its ranking may have been waiting for."""
    if report.is_published:
        request_ranking(report, Priority.BULK)
        record_change(report)


@transaction.atomic
def note_new_standing(organisation: Organisation) -> None:
    """Its name, kind and verification show in its reports, and say whose doubles they may be."""
    if organisation.is_verified_shelter:
        held = organisation.report_set.real().matched().filter(kind=Kind.FOUND)
        for report_id in held.values_list("pk", flat=True):
            request(JobKind.RANK_REPORT, report_id, report_id, Priority.BACKGROUND)
    record_changes_of(organisation)


def start(actor: Actor, status: Status = Status.SEARCH, **details: Any) -> Report:
    """A search or a draft. Raises Busy."""
    check_room()
    language = get_language() or settings.LANGUAGE_CODE
    return Report.objects.create(status=status, language=language, **actor.sender_fields | details)


def update(report: Report, priority: int = Priority.SEARCH, /, **details: Any) -> None:
    """Raises Refusal when a published report has tried too many microchip numbers."""
    with changing(report.pk, priority) as current:
        if current.is_published:
            _count_new_chips(current, details.get("chips", ()))
        for field, value in details.items():
            setattr(current, field, value)
        current.save()
    report.refresh_from_db()


def _count_new_chips(report: Report, chips: Collection[str]) -> None:
    report.chips_tried += len(set(chips).difference(report.chips))
    if report.chips_tried > MOST_TRIED:
        raise Refusal(_("The microchip number has been changed too often to take another."))


def turn_into_draft(search: Report, kind: str) -> None:
    if not search.is_published:
        update(search, status=Status.DRAFT, kind=kind)


def publish(report: Report) -> None:
    """Safe to repeat. Raises Refusal when the place is missing, or all sign of the animal."""
    with changing(report.pk) as current:
        if not current.is_published:
            open_report(current)
    report.refresh_from_db()


def open_report(report: Report) -> None:
    has_photo = report.crops.filter(chosen=True, failed=False).exists()
    if lacks := list(checks.lacking_in(vars(report), has_photo).values()):
        raise Refusal(lacks[0])
    for field, value in ({"status": Status.OPEN} | on_publishing(report.chips)).items():
        setattr(report, field, value)
    report.save()


def on_publishing(chips: Collection[str]) -> dict[str, Any]:
    """What is noted of a report as it leaves its draft."""
    return {"published_at": timezone.now(), "chips_tried": len(chips)}


def mark_lost(report: Report) -> None:
    """Makes a registered pet's report public, as lost today. Safe to repeat."""
    if report.kind == Kind.REGISTERED and report.is_published:
        update(
            report,
            kind=Kind.LOST,
            status=Status.OPEN,
            visibility=Visibility.PUBLIC,
            date=timezone.localdate(),
            published_at=timezone.now(),
        )


def close(report: Report) -> None:
    if report.is_published:
        update(report, status=Status.CLOSED)


def archive(report: Report) -> None:
    """For an open report that nobody has said still stands."""
    with changing(report.pk, Priority.BULK) as current:
        if current.status == Status.OPEN:
            current.status = Status.ARCHIVED
            current.save()
    report.refresh_from_db()


def reopen(report: Report) -> None:
    if report.is_published:
        update(report, status=Status.OPEN)


@transaction.atomic
def delete(report: Report) -> None:
    """Removes its files and vectors too, and match workers drop it before their next search."""
    current = Report.objects.lock(report.pk)
    if current is not None:
        copy(current).delete()
        record_change(current)


def delete_expired() -> None:
    expired = Report.objects.filter(
        status__in=UNPUBLISHED, created_at__lt=timezone.now() - UNPUBLISHED_LIFETIME
    )
    for report_id in expired.values_list("pk", flat=True):
        with transaction.atomic():
            # Its sender may have published it since the list was read.
            if report := expired.lock(report_id):
                report.delete()
