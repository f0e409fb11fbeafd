"""Pages that list reports."""

from collections.abc import Sequence

from django.core.paginator import Page
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from webapp.pages.filters import ReportFilter
from webapp.pages.paging import page_asked
from webapp.reports.actors import STRANGER, actor_of
from webapp.reports.models import Report
from webapp.uploads.models import Crop

PER_PAGE = 24


def browse(request: HttpRequest) -> HttpResponse:
    listed = Report.objects.visible_to(STRANGER).order_by("-published_at", "-pk")
    narrowed = ReportFilter(request.GET, listed)
    page = paged(request, narrowed.qs, Crop.objects.listed())
    return render(request, "pages/browse.html", {"form": narrowed.form, "page": page})


@never_cache
def mine(request: HttpRequest) -> HttpResponse:
    """A shelter's animals have a page of their own."""
    actor = actor_of(request)
    personal = Q(pk__in=actor.report_ids)
    if actor.user:
        personal |= Q(owner=actor.user, organisation=None)
    reports = Report.objects.owned_by(actor).filter(personal)
    page = paged(request, reports.order_by("-created_at", "-pk"), Crop.objects.filter(chosen=True))
    organisations = actor.user.organisations.order_by("name") if actor.user else []
    return render(request, "pages/mine.html", {"page": page, "organisations": organisations})


def paged(
    request: HttpRequest,
    reports: QuerySet[Report],
    crops: QuerySet[Crop],
    size: int = PER_PAGE,
    later: Sequence[QuerySet[Report]] = (),
) -> Page[Report]:
    """`later` lists follow the first."""
    cover = Prefetch("crops", crops.only("public_id", "report", "picture")[:1], to_attr="covers")
    rows: QuerySet[Report] = Report.objects.select_related("organisation", "stay").prefetch_related(
        cover
    )
    return page_asked(request, rows, size, [reports, *later])
