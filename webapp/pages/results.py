"""A search's or a report's candidates."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.matching import rankings
from webapp.matching.models import PAGE, Candidate, Verdict
from webapp.pages.access import managed_report, page_of
from webapp.pages.filters import ReportFilter, near
from webapp.pages.forms import NarrowForm
from webapp.pages.own_photos import detour_to_video, own_photos
from webapp.pages.waiting import awaited_jobs, is_poll, still_working
from webapp.reports import lifecycle
from webapp.reports.actors import actor_of
from webapp.reports.models import PUBLIC_KINDS, Kind, Report, Status

_NEARBY_KM = 25


def candidates_for(request: HttpRequest, report: Report) -> QuerySet[Candidate]:
    return rankings.all_candidates_of(report, actor_of(request))


def results_of(request: HttpRequest, report: Report) -> dict[str, Any]:
    """The context of `parts/results.html`."""
    asked = request.GET.get("show", "")
    size = max(PAGE, int(asked)) if asked.isdecimal() and len(asked) < 5 else PAGE
    working = _bring_up_to_date(request, report, size)
    actor = actor_of(request)
    ranked = list(rankings.candidates_of(report, actor)[: size + 1])
    described = list(rankings.described_of(report, actor)[: size + 1])
    has_more = max(len(ranked), len(described)) > size or rankings.has_more(report)
    candidates = ranked[:size]
    verdicts = {candidate.verdict for candidate in candidates}
    return {
        "report": report,
        "working": working,
        "photos": own_photos(report),
        "has_crops": any(line.crop_id for line in ranked) or report.crops.exists(),
        "candidates": candidates,
        "described": described[:size],
        "size": size,
        "more": size + PAGE if has_more and report.kind != Kind.REGISTERED else None,
        "has_chip": Verdict.CHIP in verdicts,
        "has_likely": Verdict.LIKELY in verdicts,
        "has_possible": Verdict.POSSIBLE in verdicts,
        "has_look_alikes": any(candidate.look_alike for candidate in candidates),
        "repeats": list(rankings.repeats_of(report, actor)),
    }


def _bring_up_to_date(request: HttpRequest, report: Report, size: int) -> bool:
    """Whether the workers are still at it."""
    # A ranking that is on its way will be fresh, and need not be made twice.
    if not is_poll(request) and (size > PAGE or not awaited_jobs(report).exists()):
        rankings.refresh(report, size)
    return still_working(request, report)


@never_cache
def search(request: HttpRequest, public_id: str) -> HttpResponse:
    report = managed_report(request, public_id)
    if report.status != Status.SEARCH:
        return redirect(page_of(report))
    context = results_of(request, report)
    context["form"] = NarrowForm(initial={"kind": report.kind, "species": report.species})
    detour = detour_to_video(request, context["photos"])
    return detour or render(request, "pages/search.html", context)


@require_POST
def narrow(request: HttpRequest, public_id: str) -> HttpResponse:
    report = managed_report(request, public_id)
    form = NarrowForm(request.POST)
    if report.status == Status.SEARCH and form.is_valid():
        lifecycle.update(report, **form.cleaned_data)
    return redirect(page_of(report))


@require_POST
def make_report(request: HttpRequest, public_id: str) -> HttpResponse:
    report = managed_report(request, public_id)
    if (kind := request.POST.get("kind", "")) in PUBLIC_KINDS:
        lifecycle.turn_into_draft(report, kind)
    return redirect(page_of(report))


@never_cache
def similar(request: HttpRequest, public_id: str) -> HttpResponse:
    """Everything nearby, most alike first, for when photos cannot pick one out."""
    report = managed_report(request, public_id)
    working = _bring_up_to_date(request, report, rankings.MOST_CANDIDATES)
    narrowed = ReportFilter(request.GET, Report.objects.all())
    others, area = narrowed.qs, narrowed.form.location.area
    latitude, longitude = report.cell_latitude, report.cell_longitude
    if "place" not in request.GET and latitude is not None and longitude is not None:
        others, area = near(others, latitude, longitude, _NEARBY_KM), report.area
    ranked = rankings.candidates_of(report, actor_of(request))
    is_wanted = Exists(others.filter(pk=OuterRef("other")))
    candidates = ranked.filter(is_wanted | Q(verdict=Verdict.CHIP))
    page = Paginator(candidates, PAGE).get_page(request.GET.get("page"))
    context = {"report": report, "working": working, "form": narrowed.form, "area": area}
    return render(request, "pages/similar.html", context | {"page": page})
