"""The dashboard's numbers, as JSON can hold them."""

from collections.abc import Mapping
from datetime import date, timedelta
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count, DateField, F, Func, Model, QuerySet
from django.db.models.functions import Coalesce, TruncWeek
from django.utils import timezone

from webapp.claims.models import Reunion
from webapp.reports.models import PUBLIC_KINDS, Kind, Report, Status

WEEKS = 12


class Week(NamedTuple):
    monday: date
    reports: int
    reunions: int


def for_dashboard() -> dict[str, Any]:
    published, reunions = Report.objects.real().published(), Reunion.objects.filter(is_test=False)
    return {
        "published": _tally(published, F("kind")),
        "open": _tally(published.filter(status=Status.OPEN), F("kind")),
        "weekly_reports": _weekly(published.filter(kind__in=PUBLIC_KINDS), "published_at"),
        "weekly_reunions": _weekly(reunions, "created_at"),
        "reunions": reunions.count(),
        "seconds_to_reunion": _median_seconds(reunions),
    }


def reports_by_kind(figures: Mapping[str, Any]) -> list[tuple[str, int, int]]:
    """Each kind's label, how many are open, and how many were published."""
    still_open, total = figures["open"], figures["published"]
    return [(str(kind.label), still_open.get(kind, 0), total.get(kind, 0)) for kind in Kind]


def latest_weeks(figures: Mapping[str, Any]) -> list[Week]:
    today = timezone.localdate()
    mondays = [today - timedelta(today.weekday(), weeks=back) for back in range(WEEKS)]
    reports, reunions = figures["weekly_reports"], figures["weekly_reunions"]
    return [Week(day, reports.get(str(day), 0), reunions.get(str(day), 0)) for day in mondays]


def _median_seconds(reunions: QuerySet[Reunion]) -> float | None:
    """From publishing the lost report, or the found one where the guardian made none."""
    waited = F("created_at") - Coalesce("lost__published_at", "found__published_at")
    waits = reunions.annotate(waited=waited).filter(waited__gte=timedelta(0))
    seconds = [wait.total_seconds() for wait in waits.values_list("waited", flat=True)]
    return median(seconds) if seconds else None


def _weekly(rows: QuerySet[Model], field: str) -> dict[str, int]:
    recent = rows.filter(**{f"{field}__gt": timezone.now() - timedelta(weeks=WEEKS + 1)})
    return _tally(recent, TruncWeek(field, output_field=DateField()))


def _tally(rows: QuerySet[Model], by: F | Func) -> dict[str, int]:
    return {str(key): count for key, count in rows.values_list(by).annotate(Count("pk"))}
