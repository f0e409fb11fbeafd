"""Who hears about a report, and whether they have agreed to.

Consent is for one report or topic, so that confirming once does not open an address to anyone
who types it into the form afterwards.
"""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Least, Lower
from django.utils import timezone

from webapp.accounts.models import Role, User
from webapp.alerts import contacts
from webapp.alerts.models import Channel, Inbox, Message, Recipient
from webapp.reports.models import Report

State = Recipient.State


def inbox_of(address: str) -> Inbox:
    return Inbox.objects.get_or_create(digest=contacts.digest(address))[0]


def of_report(report: Report) -> list[Recipient]:
    """Its contact, its owner, its organisation's staff and its browsers, as they are now."""
    if report.from_partner:
        # Its partner hears by webhook, and speaks to its own users.
        return []
    wanted = _people(report)
    report.recipients.exclude(Q(channel=Channel.PUSH) | Q(address__in=wanted)).delete()
    for address, state in wanted.items():
        _enrol(address, state, report=report)
    return list(report.recipients.exclude(state=State.STOPPED).order_by("pk"))


def of_topic(address: str, topic: str, user: User | None) -> Recipient:
    state = State.CONFIRMED if address in _verified(user) else State.UNCONFIRMED
    return _enrol(address, state, topic=topic)


def _people(report: Report) -> dict[str, State]:
    people = {}
    # An import may bring a contact that is neither an address nor a number.
    with suppress(ValidationError):
        people[contacts.parse(report.contact)] = State.UNCONFIRMED
    people |= dict.fromkeys(_verified(report.owner), State.CONFIRMED)
    if report.organisation:
        staff = report.organisation.memberships.filter(role__gte=Role.STAFF, user__is_active=True)
        for address in map(str.lower, staff.values_list("user__email", flat=True)):
            # A shelter's next animal must not undo a member's unsubscribing.
            has_stopped = inbox_of(address).recipients.filter(state=State.STOPPED).exists()
            people[address] = State.STOPPED if has_stopped else State.CONFIRMED
    return people


def _verified(user: User | None) -> list[str]:
    if user is None:
        return []
    users = User.objects.filter(pk=user.pk, is_active=True, emailaddress__verified=True)
    return [email.lower() for email in users.values_list("emailaddress__email", flat=True)]


def _enrol(address: str, state: State, report: Report | None = None, topic: str = "") -> Recipient:
    channel = Channel.EMAIL if "@" in address else Channel.PHONE
    fields = {"inbox": lambda: inbox_of(address), "channel": channel, "state": state}
    recipient, _ = Recipient.objects.get_or_create(
        report=report, topic=topic, address=address, defaults=fields
    )
    if recipient.state == State.UNCONFIRMED and state == State.CONFIRMED:
        recipient.state = state
        _release(Recipient.objects.filter(pk=recipient.pk))
    return recipient


def unconfirmed(inbox: Inbox) -> QuerySet[Recipient]:
    return inbox.recipients.filter(state=State.UNCONFIRMED)


@transaction.atomic
def confirm(inbox: Inbox) -> None:
    Inbox.objects.filter(pk=inbox.pk).update(invitation=None)
    _release(unconfirmed(inbox))


@transaction.atomic
def _release(recipients: QuerySet[Recipient]) -> None:
    """Confirms them, and what was held for them is now due."""
    ids = list(recipients.values_list("pk", flat=True))
    Recipient.objects.filter(pk__in=ids, state=State.UNCONFIRMED).update(state=State.CONFIRMED)
    held = Message.objects.filter(recipient__in=ids, state=Message.State.WAITING, attempts=0)
    held.update(due_at=Least("due_at", timezone.now()))


def confirm_proven(user: User) -> None:
    """Signing in with a report's address proves it."""
    waiting = Recipient.objects.filter(state=State.UNCONFIRMED, report__owner=user)
    _release(waiting.alias(plain=Lower("address")).filter(plain__in=_verified(user)))


@transaction.atomic
def stop(inbox: Inbox) -> None:
    inbox.recipients.filter(state=State.CONFIRMED).update(state=State.STOPPED)
    unsent = Message.objects.filter(
        recipient__inbox=inbox, state__in=[Message.State.WAITING, Message.State.FAILED]
    )
    unsent.update(state=Message.State.DROPPED, subject="", body="", link="")


def resume(inbox: Inbox) -> None:
    inbox.recipients.filter(state=State.STOPPED).update(state=State.CONFIRMED)


def forget(topic: str) -> None:
    """Removes a topic's addresses and messages. A report's go with the report."""
    Recipient.objects.filter(report=None, topic=topic).delete()
