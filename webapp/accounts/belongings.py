"""What is a person's own, with or without an account: gathering it, and deleting it all."""

from collections.abc import Collection
from dataclasses import dataclass

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q

from webapp.accounts.models import Organisation, User
from webapp.alerts.models import Recipient
from webapp.alerts.recipients import confirm_proven
from webapp.claims.conversations import forget_guest
from webapp.claims.models import Conversation
from webapp.claims.sides import guest_in
from webapp.reports import lifecycle
from webapp.reports.actors import Actor
from webapp.reports.models import Report
from webapp.shelters.models import Invitation
from webapp.shelters.organisations import dissolve, held_alone_by


@dataclass(frozen=True)
class Belongings:
    user: User | None
    reports: list[Report]
    # Those that they began with no report. The others go with their reports.
    conversations: list[Conversation]


def belongings_of(actor: Actor, guest_ids: Collection[int]) -> Belongings:
    """Not an organisation's reports, nor another account's, even if their links were opened."""
    reports, begun = Q(pk__in=actor.report_ids, owner=None), Q(pk__in=guest_ids)
    if actor.user:
        reports, begun = reports | Q(owner=actor.user), begun | Q(guest_user=actor.user)
    return Belongings(
        actor.user,
        list(Report.objects.filter(reports, organisation=None).order_by("pk")),
        list(Conversation.objects.filter(begun).exclude(guest_address="").order_by("pk")),
    )


@transaction.atomic
def gather(user: User, report_ids: Collection[int], guest_ids: Collection[int]) -> None:
    """Gives the account what this browser holds, and what names an address that it has proven."""
    reports, begun = Q(pk__in=report_ids), Q(pk__in=guest_ids)
    for address in _proven(user):
        reports, begun = reports | Q(contact__iexact=address), begun | Q(guest_address=address)
    Report.objects.filter(reports, owner=None, organisation=None).update(owner=user)
    unowned = Conversation.objects.filter(begun, guest_user=None).exclude(guest_address="")
    unowned.update(guest_user=user)
    confirm_proven(user)


@transaction.atomic
def erase(own: Belongings) -> None:
    """An operator keeps their account, so that a site is never left without one by mistake."""
    for conversation in own.conversations:
        forget_guest(guest_in(conversation))
    for report in own.reports:
        lifecycle.delete(report)
    if own.user and not own.user.is_staff:
        for organisation in held_alone_by(own.user):
            dissolve(organisation)
        _leave_organisations(own.user)
        own.user.delete()


def _proven(user: User) -> list[str]:
    proven = EmailAddress.objects.filter(user=user, verified=True)
    return list(proven.values_list("email", flat=True))


def _leave_organisations(user: User) -> None:
    """Their reports stay, without this person's address."""
    theirs = Report.objects.filter(
        Q(organisation__in=Organisation.objects.open_to(user)) | Q(owner=user)
    )
    for report in theirs.filter(contact__iexact=user.email).distinct():
        lifecycle.update(report, contact="")
    Recipient.objects.filter(report__in=theirs, address__iexact=user.email).delete()
    Invitation.objects.filter(email=user.email.lower()).delete()
