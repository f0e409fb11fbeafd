"""The staff's list of animals, and what they do with many at once."""

from django.contrib import messages
from django.db.models import Case, F, OrderBy, QuerySet, When
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from webapp.accounts.models import Organisation, Role
from webapp.claims.models import Conversation, Message
from webapp.claims.models import Role as Speaker
from webapp.pages.access import showing_refusals
from webapp.pages.lists import paged
from webapp.pages.paging import counted
from webapp.reports.models import LATEST_DAY_FIRST, Report
from webapp.shelters import merges, moves
from webapp.shelters.access import for_members, has_role, user_of
from webapp.shelters.animals import GROUPS, exactly_named, in_group, named, reports_of
from webapp.shelters.export import write_csv
from webapp.shelters.forms import MoveForm, StaffFindForm
from webapp.shelters.review import queue_of
from webapp.uploads.models import Crop

_PER_PAGE = 50
_MOST_UNREAD = 10


def _in_order(reports: QuerySet[Report], group: str, *first: OrderBy) -> QuerySet[Report]:
    by_hold = [F("stay__hold_until").asc()] if group == "ending" else []
    return reports.filter(in_group(group)).order_by(*by_hold, *first, *LATEST_DAY_FIRST)


def _chosen(request: HttpRequest, organisation: Organisation) -> tuple[QuerySet[Report], str]:
    """The reports that the address asks for, and their group. A search looks at everything."""
    form, reports = StaffFindForm(request.GET), reports_of(organisation)
    form.is_valid()
    text = form.cleaned_data.get("q", "")
    group = form.cleaned_data.get("show") or ("all" if text else "here")
    if not text:
        return _in_order(reports.none() if "q" in form.errors else reports, group), group
    exact, order = exactly_named(text), [F("status").desc()]
    # A common word names none exactly, and then an index has the order.
    if reports.filter(exact).exists():
        order.insert(0, Case(When(exact, then=0), default=1).asc())
    return _in_order(reports.filter(named(text)), group, *order), group


@for_members(Role.VOLUNTEER)
def animals(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    user, everything = user_of(request), reports_of(organisation)
    reports, group = _chosen(request, organisation)
    as_indexed = everything.order_by("organisation", "status", "kind", *LATEST_DAY_FIRST)
    counts = {one: counted(as_indexed.filter(in_group(one))) for one in GROUPS}
    unseen = Message.objects.filter(read=False, sender=Speaker.GUARDIAN).values("conversation")
    unread = Conversation.objects.filter(found__in=everything, pk__in=unseen)
    is_staff = has_role(user, organisation, Role.STAFF)
    destinations = moves.destinations_for(user).exclude(pk=organisation.pk)
    context = {
        "organisation": organisation,
        "form": StaffFindForm(request.GET),
        "page": paged(request, reports, Crop.objects.filter(chosen=True), _PER_PAGE),
        "group": group,
        "groups": [(one, label, counts[one]) for one, label in GROUPS.items()],
        "has_any": counts["all"] > 0,
        "unread": unread.select_related("found__stay").order_by("pk")[:_MOST_UNREAD],
        "is_staff": is_staff,
        "to_review": is_staff and not request.GET and queue_of(organisation).total,
        "doubles": is_staff and not request.GET and counted(merges.offers_to(organisation)),
        "destinations": list(destinations) if is_staff and group != "lost" else [],
    }
    return render(request, "shelters/animals.html", context)


@require_POST
@for_members(Role.STAFF)
def move(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    """The ticked animals, or all that the list holds."""
    user, (reports, _group) = user_of(request), _chosen(request, organisation)
    form = MoveForm(request.POST, moves.destinations_for(user))
    if not form.is_valid():
        messages.error(request, _("Tick the animals, and choose the shelter that they go to."))
    else:
        if not form.cleaned_data["all"]:
            reports = reports.filter(public_id__in=form.cleaned_data["animal"])
        with showing_refusals(request):
            count = moves.move(reports, form.cleaned_data["to"], user)
            words = ngettext(
                "%(count)d animal has moved to %(name)s.",
                "%(count)d animals have moved to %(name)s.",
                count,
            )
            messages.success(request, words % {"count": count, "name": form.cleaned_data["to"]})
    back = reverse("shelters:animals", args=[organisation.public_id], query=request.GET)
    return redirect(back)


@require_POST
@for_members(Role.STAFF)
def export(request: HttpRequest, organisation: Organisation) -> StreamingHttpResponse:
    reports, _group = _chosen(request, organisation)
    response = StreamingHttpResponse(write_csv(reports), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="animals-{timezone.localdate()}.csv"'
    return response
