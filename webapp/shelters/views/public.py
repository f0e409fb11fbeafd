"""What everyone sees of verified shelters."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from webapp.accounts.models import Organisation
from webapp.pages.lists import paged
from webapp.pages.middleware import content_security_policy
from webapp.reports.models import LATEST_DAY_FIRST, Kind, Report
from webapp.shelters.animals import IN_CARE, LEFT_ON, publicly_named
from webapp.shelters.forms import FindForm
from webapp.uploads.models import Crop

_PER_PAGE = 60


@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    shelters = Organisation.objects.verified_shelters().order_by("area", "name")
    page = Paginator(shelters, _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "shelters/directory.html", {"page": page})


def _animals(request: HttpRequest, public_id: str) -> dict[str, Any]:
    shelter = get_object_or_404(Organisation.objects.verified_shelters(), public_id=public_id)
    form = FindForm(request.GET)
    form.is_valid()
    wanted = publicly_named(form.cleaned_data.get("q", ""))
    if species := form.cleaned_data.get("species"):
        wanted &= Q(species__in=[species, ""])
    listed = Report.objects.listed().filter(wanted, organisation=shelter, kind=Kind.FOUND)
    # Those that are still there come first.
    listed = listed.order_by(LEFT_ON.desc(nulls_first=True), *LATEST_DAY_FIRST)
    there = listed.filter(IN_CARE).order_by(*LATEST_DAY_FIRST)
    # An index has their order. What a search finds is quicker to sort than to find twice.
    first, *later = [listed] if wanted else [there, listed.filter(~IN_CARE)]
    page = paged(request, first, Crop.objects.listed(), later=later)
    return {"organisation": shelter, "form": form, "page": page}


@require_safe
def shelter(request: HttpRequest, public_id: str) -> HttpResponse:
    return render(request, "shelters/public.html", _animals(request, public_id))


@require_safe
@xframe_options_exempt
def embed(request: HttpRequest, public_id: str) -> HttpResponse:
    """Any site may frame it: it is the same for everyone, and nothing on it changes anything."""
    response = render(request, "shelters/embed.html", _animals(request, public_id))
    response["Content-Security-Policy"] = content_security_policy(may_be_framed=True)
    return response
