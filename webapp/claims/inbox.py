"""Someone's conversations in a list."""

from django.db.models import Count, F, Max, Q
from django.http import HttpRequest

from webapp.claims.access import own_conversations
from webapp.claims.models import Conversation, Message, Role
from webapp.claims.sides import Side, as_guest, field_of, guest_ids_of, opposite, role_of
from webapp.indexing import found_first
from webapp.reports.actors import actor_of
from webapp.reports.models import Kind, Report

MOST_LISTED = 100


def sides_of(request: HttpRequest, report: Report | None = None) -> list[Side]:
    """The unread first, then the newest. Each conversation has `unread` and `latest_at`."""
    sides = []
    for role in Role:
        own = own_conversations(request, role)
        unread = Q(messages__read=False, messages__sender=opposite(role))
        wanted = Q(**{field_of(role): report}) if report else Q(pk__in=_lately(request, role))
        rows = own.filter(wanted).annotate(
            unread=Count("messages", filter=unread),
            latest_at=Max("messages__created_at", default=F("created_at")),
        )
        listed = rows.order_by("-unread", "-latest_at")[:MOST_LISTED]
        sides += [((bool(row.unread), row.latest_at), Side(row, role)) for row in listed]
    return [side for _order, side in sorted(sides, key=lambda pair: pair[0], reverse=True)]


def _lately(request: HttpRequest, role: Role) -> list[int]:
    """All of a person's ids. Of a shelter's thousands, the newest and those lately written in."""
    actor, conversations = actor_of(request), Conversation.objects.order_by("-pk")
    owned, held = Report.objects.owned_by(actor), f"{field_of(role)}__in"
    personal = conversations.filter(**{held: owned.filter(organisation=None)}).order_by()
    begun = conversations.filter(as_guest(actor, role, guest_ids_of(request))).order_by()
    ids = list(personal.values_list("pk", flat=True).union(begun.values_list("pk")))
    kinds = [kind for kind in Kind if role_of(Report(kind=kind)) == role]
    shared = conversations.filter(**{held: owned.filter(kind__in=kinds).exclude(organisation=None)})
    if role == Role.GUARDIAN:
        shared = conversations.filter(found_first(shared.order_by()))
    newest = list(shared.values_list("pk", flat=True)[:MOST_LISTED])
    if len(newest) == MOST_LISTED:
        written = Message.objects.filter(conversation__in=shared).order_by("-pk")
        latest = written.values_list("conversation", flat=True)
        ids += latest[:MOST_LISTED]
        unread = written.filter(read=False, sender=opposite(role)).values("conversation")
        by_news = unread.annotate(last=Max("pk")).order_by("-last")
        ids += by_news.values_list("conversation", flat=True)[:MOST_LISTED]
    return ids + newest
