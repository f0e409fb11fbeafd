"""A conversation as one of its two people has it, and who those people are."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from webapp.claims.models import Conversation, Message, Role
from webapp.reports.actors import Actor
from webapp.reports.models import Kind, Report

_SESSION_KEY = "conversations"


@dataclass(frozen=True)
class Side:
    conversation: Conversation
    role: Role

    @property
    def report(self) -> Report | None:
        """None for a guest."""
        return self.conversation.lost if self.role == Role.GUARDIAN else self.conversation.found

    @property
    def other(self) -> "Side":
        return Side(self.conversation, opposite(self.role))

    @property
    def address(self) -> str:
        return self.report.contact if self.report else self.conversation.guest_address

    @property
    def sent(self) -> QuerySet[Message]:
        return self.conversation.messages.filter(sender=self.role)

    @property
    def is_blocked(self) -> bool:
        return self.conversation.blocked and self.conversation.ended_by != self.role

    @property
    def url(self) -> str:
        return reverse("claims:conversation", args=[self.conversation.public_id, self.role])

    @property
    def guest_url(self) -> str:
        secret = self.conversation.guest_secret
        return reverse("claims:secret", args=[self.conversation.public_id, secret])


def opposite(role: Role) -> Role:
    return Role.FINDER if role == Role.GUARDIAN else Role.GUARDIAN


def role_of(report: Report) -> Role:
    return Role.FINDER if report.kind in (Kind.FOUND, Kind.SIGHTED) else Role.GUARDIAN


def field_of(role: Role) -> str:
    """The field of a conversation or a reunion that holds this side's report."""
    return "lost" if role == Role.GUARDIAN else "found"


def guest_in(conversation: Conversation) -> Side:
    """Nobody can write to a guest first."""
    return Side(conversation, Role(conversation.opened_by))


def held_by(actor: Actor, role: Role, guest_ids: Sequence[int]) -> Q:
    """Where the actor has this role. An operator has no part in other people's conversations."""
    return by_report(actor, role) | as_guest(actor, role, guest_ids)


def by_report(actor: Actor, role: Role) -> Q:
    return Q(Exists(Report.objects.owned_by(actor).filter(pk=OuterRef(field_of(role)))))


def as_guest(actor: Actor, role: Role, guest_ids: Sequence[int]) -> Q:
    begun = Q(pk__in=guest_ids)
    if actor.user:
        begun |= Q(guest_user=actor.user)
    return Q(**{field_of(role): None}) & begun & ~Q(guest_address="")


def side_of(conversation: Conversation, report: Report) -> Side:
    """Not by the report's kind, which its sender may have changed since."""
    return Side(conversation, Role.GUARDIAN if conversation.lost == report else Role.FINDER)


def guest_ids_of(request: HttpRequest) -> list[int]:
    """Conversations that this browser began with no report, or whose secret link it has opened."""
    return list(request.session.get(_SESSION_KEY, ()))


def admit_guest(request: HttpRequest, conversation: Conversation) -> None:
    request.session[_SESSION_KEY] = sorted({*guest_ids_of(request), conversation.pk})
