"""Keeping someone from publishing and writing. They can still search, export and delete."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation, Role, User
from webapp.alerts import contacts
from webapp.claims.models import Conversation
from webapp.indexing import bare
from webapp.moderation import audit, flags
from webapp.moderation.models import Ban, Flag, Verb
from webapp.refusals import Refusal
from webapp.reports import lifecycle
from webapp.reports.actors import Actor
from webapp.reports.models import Report


class Banned(Refusal):
    pass


@dataclass(frozen=True)
class Sender:
    user: User | None
    contact: str
    report: Report | None = None

    @property
    def addresses(self) -> list[str]:
        given = {self.contact, self.user.email.lower() if self.user else ""}
        return sorted(given - {""})


def sender_of(report: Report) -> Sender:
    return Sender(report.owner, report.contact, report)


def sender_flagged(flag: Flag) -> Sender:
    if flag.report:
        return sender_of(flag.report)
    conversation = cast(Conversation, flag.conversation)
    return Sender(conversation.guest_user, conversation.guest_address)


def reports_of(sender: Sender) -> list[Report]:
    """Of the account, its unverified organisations, and any spelling of its addresses."""
    digests, published = _digests(sender.addresses), Report.objects.real().published()
    alike = published.alias(bare=bare("contact"))
    known = [
        row
        for core in map(_in_every_spelling, sender.addresses)
        for row in alike.filter(bare__icontains=core).values_list("pk", "contact")
    ]
    theirs = Q(pk__in=[pk for pk, contact in known if digests & _digests([contact])])
    if sender.user:
        own_making = Organisation.objects.open_to(sender.user, Role.MANAGER).filter(verified=False)
        theirs |= Q(owner=sender.user) | Q(organisation__in=list(own_making))
    if sender.report:
        theirs |= Q(pk=sender.report.pk)
    return list(published.filter(theirs).order_by("pk"))


@transaction.atomic
def ban(operator: Actor, sender: Sender) -> Ban:
    """Raises Refusal."""
    if sender.user and sender.user.is_staff:
        raise Refusal(_("An operator cannot be banned."))
    made = Ban.objects.create(
        digests=sorted(_digests(sender.addresses)),
        report=sender.report,
        hint=", ".join(map(_hint, sender.addresses)),
    )
    for report in reports_of(sender):
        # One that was hidden by hand stays hidden when the ban is lifted.
        if not report.hidden or report.bans.exists():
            made.hid.add(report)
        lifecycle.update(report, hidden=True)
        flags.settle(report)
    audit.record(operator, Verb.BANNED, sender.report, detail=f"#{made.pk}")
    return made


@transaction.atomic
def lift(operator: Actor, lifted: Ban) -> None:
    for report in lifted.hid.order_by("pk"):
        if not report.bans.exclude(pk=lifted.pk).exists():
            lifecycle.update(report, hidden=False)
    audit.record(operator, Verb.UNBANNED, lifted.report, detail=f"#{lifted.pk}")
    lifted.delete()


def check(actor: Actor, guest_ids: Iterable[int], typed: Iterable[str]) -> None:
    """Raises Banned for a banned account or address, and for a browser that has used one."""
    if (actor.user and actor.user.is_staff) or not Ban.objects.exists():
        return
    held = Report.objects.filter(pk__in=actor.report_ids)
    addresses = [
        *typed,
        actor.user.email if actor.user else "",
        *held.values_list("contact", flat=True),
        *Conversation.objects.filter(pk__in=guest_ids).values_list("guest_address", flat=True),
    ]
    theirs = Q(digests__overlap=list(_digests(addresses))) | Q(report__in=held)
    if Ban.objects.filter(theirs).exists():
        raise Banned(_("The people who run this site have stopped you from posting and writing."))


def _digests(addresses: Iterable[str]) -> set[str]:
    digests = set()
    for address in addresses:
        with suppress(ValidationError):
            digests.add(contacts.digest(contacts.parse(address)))
    return digests


def _in_every_spelling(address: str) -> str:
    """The name of a mailbox, or the end of a number."""
    with suppress(ValidationError):
        address = contacts.parse(address)
    name, at, _domain = address.rpartition("@")
    return re.sub("[^A-Za-z0-9]", "", name.partition("+")[0] if at else address[-6:])


def _hint(address: str) -> str:
    name, at, domain = address.rpartition("@")
    return f"{name[:2]}…@{domain}" if at else f"…{address[-4:]}"
