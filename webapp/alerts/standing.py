"""Old reports ask whether they still stand, and are archived when nobody answers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from webapp.alerts.models import Message, Purpose, Standing
from webapp.alerts.telling import tell
from webapp.reports import lifecycle
from webapp.reports.models import Kind, Report

ASK_AFTER = timedelta(days=60)
TIME_TO_ANSWER = timedelta(days=14)
# When no message got through, the question stands only on the report's own page.
TIME_TO_NOTICE = timedelta(days=300)


def _ageing() -> QuerySet[Report]:
    """Not a pet that is safe at home, nor a shelter's or an import's, which come in thousands."""
    reports = Report.objects.matched().filter(organisation=None, external_id="")
    return reports.exclude(kind=Kind.REGISTERED)


def renew(report: Report) -> None:
    fresh = {"since": timezone.now(), "asked_at": None}
    Standing.objects.update_or_create(report=report, defaults=fresh)


def is_asked(report: Report) -> bool:
    return Standing.objects.filter(report=report, asked_at__isnull=False).exists()


def ask_old_reports() -> None:
    now = timezone.now()
    unasked = _ageing().filter(standing__asked_at=None, published_at__lt=now - ASK_AFTER)
    dated = unasked.alias(known_at=Greatest("standing__since", "published_at"))
    for report_id in dated.filter(known_at__lt=now - ASK_AFTER).values_list("pk", flat=True):
        with transaction.atomic():
            if report := Report.objects.lock(report_id):
                Standing.objects.update_or_create(report=report, defaults={"asked_at": now})
                context, key = {"days": TIME_TO_ANSWER.days}, f"question:{now.isoformat()}"
                tell(report, "alerts/question", context, key=key, purpose=Purpose.QUESTION)


def archive_unanswered() -> None:
    now = timezone.now()
    delivered = Message.objects.filter(
        recipient__report=OuterRef("pk"),
        purpose=Purpose.QUESTION,
        sent_at__range=(OuterRef("standing__asked_at"), now - TIME_TO_ANSWER),
    )
    unanswered = _ageing().filter(
        Exists(delivered) | Q(standing__asked_at__lt=now - TIME_TO_NOTICE),
        standing__asked_at__lte=now - TIME_TO_ANSWER,
    )
    for report_id in unanswered.values_list("pk", flat=True):
        with transaction.atomic():
            report = Report.objects.lock(report_id)
            if report and unanswered.filter(pk=report_id).exists():
                renew(report)
                tell(report, "alerts/archived", key=f"archived:{now.isoformat()}")
                lifecycle.archive(report)
