"""The pages that operators read."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from webapp.alerts.models import Message
from webapp.moderation import census, figures
from webapp.moderation.models import Ban, Entry, Flag
from webapp.moderation.views.access import for_operators
from webapp.pages.paging import counted, page_asked
from webapp.reports.models import Report

PER_PAGE = 30


@for_operators
def dashboard(request: HttpRequest) -> HttpResponse:
    known, counted_at = census.read("dashboard")
    wait = known["seconds_to_reunion"]
    context = {
        "kinds": figures.reports_by_kind(known),
        "weeks": figures.latest_weeks(known),
        "reunions": known["reunions"],
        "counted_at": counted_at,
        # Django words a span of time from its start.
        "waited_since": None if wait is None else timezone.now() - timedelta(seconds=wait),
        "flags": counted(Flag.objects.all()),
        "unsent": counted(Message.objects.filter(state=Message.State.FAILED)),
    }
    return render(request, "moderation/dashboard.html", context)


@for_operators
def flags(request: HttpRequest) -> HttpResponse:
    waiting = Flag.objects.select_related("report").prefetch_related("conversation__messages")
    return _listing(request, "flags", waiting.order_by("pk"))


@for_operators
def hidden(request: HttpRequest) -> HttpResponse:
    return _listing(request, "hidden", Report.objects.filter(hidden=True).order_by("-pk"))


@for_operators
def bans(request: HttpRequest) -> HttpResponse:
    return _listing(request, "bans", Ban.objects.annotate(reports=Count("hid")).order_by("-pk"))


@for_operators
def log(request: HttpRequest) -> HttpResponse:
    return _listing(request, "log", Entry.objects.order_by("-pk"))


def _listing(request: HttpRequest, name: str, rows: QuerySet[Any]) -> HttpResponse:
    page = page_asked(request, rows, PER_PAGE)
    return render(request, f"moderation/{name}.html", {"page": page})
