"""A coordinator's shelters, and how a shelter comes to have one."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from webapp.accounts.models import Organisation, Role
from webapp.moderation import census
from webapp.pages.access import posted
from webapp.shelters import invitations
from webapp.shelters.access import for_members, user_of
from webapp.shelters.forms import OrganisationForm
from webapp.shelters.views.founding import founded_by


@for_members(Role.VOLUNTEER)
def coordinated(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    if not organisation.is_coordinator:
        raise Http404
    counts, counted_at = census.read("in care")
    context = {
        "organisation": organisation,
        "shelters": [
            (one, counts.get(str(one.pk), 0)) for one in organisation.shelters.order_by("name")
        ],
        "counted_at": counted_at,
        "is_manager": organisation.role_of(user_of(request)) == Role.MANAGER,
    }
    return render(request, "shelters/coordinated.html", context)


@for_members(Role.MANAGER)
def add_shelter(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    if not organisation.is_coordinator:
        raise Http404
    form = OrganisationForm(posted(request), Organisation())
    if founded_by(request, form, organisation):
        return redirect("shelters:coordinated", organisation.public_id)
    context = {"organisation": organisation, "form": form}
    return render(request, "shelters/add_shelter.html", context)


@never_cache
@login_required
def enlist(request: HttpRequest, token: str) -> HttpResponse:
    """By a coordinator's link, someone brings their shelter or makes a new one."""
    offer = invitations.valid().filter(token=token, role=None).first()
    if offer is None:
        return render(request, "shelters/expired.html", status=404)
    managed = Organisation.objects.open_to(user_of(request), Role.MANAGER)
    own = managed.filter(kind=Organisation.Kind.SHELTER, coordinator=None).order_by("name")
    if chosen := request.POST.get("shelter", "").replace("\0", ""):
        shelter = get_object_or_404(own, public_id=chosen)
        own.filter(pk=shelter.pk).update(coordinator=offer.organisation)
        return redirect("shelters:home", shelter.public_id)
    form = OrganisationForm(posted(request), Organisation())
    if founded := founded_by(request, form, offer.organisation):
        return redirect("shelters:home", founded.public_id)
    context = {"organisation": offer.organisation, "own": own, "form": form}
    return render(request, "shelters/enlist.html", context)
