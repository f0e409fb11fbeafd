"""Animals that may be listed twice: one pair at a time."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.models import Organisation, Role
from webapp.indexing import found_first
from webapp.pages.access import showing_refusals
from webapp.pages.paging import counted
from webapp.shelters import merges
from webapp.shelters.access import for_members, user_of
from webapp.shelters.animals import shelters_of
from webapp.shelters.models import Double
from webapp.shelters.views.reviewing import back_to, pictures_of, position_asked, position_in

_MOST_DECIDED_SHOWN = 10
_BOTH = ("first__stay", "first__organisation", "second__stay", "second__organisation")


@for_members(Role.STAFF)
def doubles(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    offers = merges.offers_to(organisation)
    total = counted(offers, past=position_asked(request))
    at = position_in(request, total)
    own = set(shelters_of(organisation))
    answered = ~Q(state=Double.State.OFFERED) | Q(proposed_by__in=own)
    decided = merges.doubles_of(organisation).filter(answered, decided_at__isnull=False)
    latest = decided.select_related(*_BOTH).order_by("-decided_at")
    context: dict[str, Any] = {
        "organisation": organisation,
        "at": at,
        "total": total,
        "decided": [
            (one, [report for report in one.reports if report.organisation in own])
            for one in latest[:_MOST_DECIDED_SHOWN]
        ],
    }
    shown = Double.objects.filter(found_first(offers[at - 1 : at]))
    if double := shown.select_related(*_BOTH, "proposed_by").first():
        context |= {
            "double": double,
            "sides": [(one, pictures_of(one), one.organisation in own) for one in double.reports],
        }
    return render(request, "shelters/doubles.html", context)


@require_POST
@for_members(Role.STAFF)
def settle(request: HttpRequest, organisation: Organisation, number: int) -> HttpResponse:
    double = get_object_or_404(merges.doubles_of(organisation), pk=number)
    kept = request.POST.get("keep")
    with showing_refusals(request):
        if "undo" in request.POST:
            merges.undo(double, user_of(request))
            messages.success(request, _("Undone. They are two records again."))
        elif "dismiss" in request.POST:
            merges.dismiss(double)
        elif kept in (double.first.public_id, double.second.public_id):
            dropped = double.second if kept == double.first.public_id else double.first
            if merges.agree(double, dropped, user_of(request)):
                messages.success(request, _("Merged. You can undo it below."))
            else:
                messages.success(request, _("They will be merged once the other shelter agrees."))
        else:
            raise Http404
    return back_to(request, "shelters:doubles", organisation)
