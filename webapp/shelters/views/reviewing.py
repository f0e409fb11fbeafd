"""The review queue: one match at a time."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.models import Organisation, Role
from webapp.claims import claiming
from webapp.claims.access import own_reports
from webapp.claims.forms import MessageForm
from webapp.matching import matches
from webapp.matching.models import Candidate, Match
from webapp.matching.sides import other_side
from webapp.pages.access import showing_refusals
from webapp.reports.models import Report
from webapp.shelters.access import for_members
from webapp.shelters.animals import reports_of
from webapp.shelters.review import Pair, first_message, queue_of
from webapp.uploads.models import Crop


def position_asked(request: HttpRequest) -> int:
    asked = request.GET.get("at", "")
    return int(asked) if asked.isdecimal() and len(asked) < 9 else 1


def position_in(request: HttpRequest, length: int) -> int:
    """From 1. After the last comes the first, so that what was skipped comes round again."""
    position = position_asked(request)
    return position if 1 <= position <= length else 1


def back_to(
    request: HttpRequest, view: str, organisation: Organisation, **more: Any
) -> HttpResponse:
    query = {"at": request.GET.get("at", "1"), **more}
    return redirect(reverse(view, args=[organisation.public_id], query=query))


def pictures_of(report: Report, closest_id: int | None = None) -> list[Crop]:
    crops = report.crops.listed().only("public_id", "report")
    return sorted(crops, key=lambda crop: crop.pk != closest_id)


def _side_by_side(request: HttpRequest, pair: Pair) -> dict[str, Any]:
    line = Candidate.objects.filter(report=pair.ranked_id, other=pair.listed_id).first()
    reports: QuerySet[Report] = Report.objects.select_related("stay", "organisation")
    ours, theirs = reports.get(pk=pair.ours_id), reports.get(pk=pair.theirs_id)
    closest = {line.report_id: line.crop_id, line.other_id: line.other_crop_id} if line else {}
    are_both_ours = own_reports(request).filter(pk=theirs.pk).exists()
    return {
        "candidate": line,
        "ours": ours,
        "theirs": theirs,
        "sides": [(one, pictures_of(one, closest.get(one.pk))) for one in (ours, theirs)],
        "first_message": "" if are_both_ours else first_message(ours, theirs),
    }


@for_members(Role.STAFF)
def review(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    queue, total = queue_of(organisation, position_asked(request))
    at = position_in(request, len(queue))
    context = {"organisation": organisation, "at": at, "total": total}
    undo = request.GET.get("undo", "").split("-")
    if len(undo) == 2 and all(part.isascii() and part.isalnum() for part in undo):
        context["undo_url"] = reverse("shelters:decide", args=[organisation.public_id, *undo])
    if queue:
        context |= _side_by_side(request, queue[at - 1])
    return render(request, "shelters/review.html", context)


def _pair(organisation: Organisation, ours_id: str, theirs_id: str) -> tuple[Report, Report]:
    ours = get_object_or_404(reports_of(organisation), public_id=ours_id)
    others = Report.objects.listed().filter(kind__in=other_side(ours.kind))
    return ours, get_object_or_404(others, public_id=theirs_id)


@require_POST
@for_members(Role.STAFF)
def decide(
    request: HttpRequest, organisation: Organisation, ours_id: str, theirs_id: str
) -> HttpResponse:
    ours, theirs = _pair(organisation, ours_id, theirs_id)
    if theirs.pk in matches.paired_with(ours, Match.State.CONFIRMED):
        raise Http404
    if "undo" in request.POST:
        matches.decide(ours, theirs, Match.State.SUGGESTED)
        return back_to(request, "shelters:review", organisation)
    matches.decide(ours, theirs, Match.State.REJECTED)
    return back_to(request, "shelters:review", organisation, undo=f"{ours_id}-{theirs_id}")


@require_POST
@for_members(Role.STAFF)
def write(
    request: HttpRequest, organisation: Organisation, ours_id: str, theirs_id: str
) -> HttpResponse:
    ours, theirs = _pair(organisation, ours_id, theirs_id)
    form = MessageForm(request.POST)
    if form.is_valid():
        with showing_refusals(request):
            claiming.claim(theirs, ours, form.cleaned_data["text"])
            messages.success(request, _("Sent. Their answer will show above your animals."))
    else:
        messages.error(request, str(form.errors["text"][0]))
    return back_to(request, "shelters:review", organisation)
