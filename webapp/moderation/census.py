"""Figures that take reading every report. A large site counts them ahead, a small one on asking."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from webapp.moderation import figures
from webapp.moderation.models import Census
from webapp.reports.models import Report
from webapp.shelters.animals import in_group

# Below this, counting takes less time than drawing the page.
LARGE_FROM = 20_000
# Taken every ten minutes, so an older one means that its worker is down.
_STALE_AFTER = timedelta(minutes=30)


def take() -> None:
    if Report.objects.order_by("pk")[LARGE_FROM:].exists():
        for name, count in _FIGURES.items():
            Census.objects.update_or_create(name=name, defaults={"figures": count()})


def read(name: str) -> tuple[Any, datetime | None]:
    """The figures and when they were counted, which is None for just now."""
    fresh = Census.objects.filter(name=name, taken_at__gt=timezone.now() - _STALE_AFTER).first()
    return (fresh.figures, fresh.taken_at) if fresh else (_FIGURES[name](), None)


def _by_organisation(reports: QuerySet[Report]) -> dict[str, int]:
    held = reports.exclude(organisation=None).values_list("organisation").annotate(Count("pk"))
    return {str(pk): count for pk, count in held}


_FIGURES: dict[str, Callable[[], Any]] = {
    "dashboard": figures.for_dashboard,
    "reports": lambda: _by_organisation(Report.objects.all()),
    "in care": lambda: _by_organisation(Report.objects.real().filter(in_group("here"))),
}
