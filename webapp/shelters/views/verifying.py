"""Where operators verify organisations."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from webapp.accounts.models import Membership, Organisation, Role
from webapp.moderation import census
from webapp.moderation.views.access import for_operators
from webapp.pages.access import showing_refusals
from webapp.reports.actors import actor_of
from webapp.shelters import trust

_PER_PAGE = 30


@for_operators
def verify(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _decide(request)
        return redirect(request.get_full_path())
    managers = Membership.objects.filter(role=Role.MANAGER).select_related("user")
    rows = (
        Organisation.objects.select_related("coordinator")
        .prefetch_related(Prefetch("memberships", managers, to_attr="managers"))
        .order_by("verified", "-created_at", "-pk")
    )
    page = Paginator(rows, _PER_PAGE).get_page(request.GET.get("page"))
    counts, counted_at = census.read("reports")
    for organisation in page:
        organisation.reports = counts.get(str(organisation.pk), 0)  # type: ignore[attr-defined]
    return render(request, "shelters/verify.html", {"page": page, "counted_at": counted_at})


def _decide(request: HttpRequest) -> None:
    public_id = request.POST.get("organisation", "").replace("\0", "")
    organisation = get_object_or_404(Organisation, public_id=public_id)
    verified = "verify" in request.POST
    if verified and request.POST["verify"] != organisation.name:
        messages.error(request, _("Its name has just changed. Please look again."))
        return
    with showing_refusals(request):
        trust.set_verified(organisation, verified, actor_of(request))
        done = _("%(name)s is verified.") if verified else _("%(name)s is no longer verified.")
        messages.success(request, done % {"name": organisation})
