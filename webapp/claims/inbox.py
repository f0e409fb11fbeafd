"""Someone's conversations in a list."""

from django.db.models import Count, F, Max, Q
from django.http import HttpRequest

from webapp.claims.access import own_conversations
from webapp.claims.models import Conversation, Message, Role
from webapp.claims.sides import Side, as_guest, field_of, guest_ids_of, listing_by_report, opposite
from webapp.reports.actors import actor_of
from webapp.reports.models import Report

MOST_LISTED = 100
_MESSAGES_READ = 5 * MOST_LISTED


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
    """All their ids, or of a shelter's thousands, the newest and those lately written in."""
    actor, conversations = actor_of(request), Conversation.objects.order_by("-pk")
    own = conversations.filter(listing_by_report(actor, role))
    begun = conversations.filter(as_guest(actor, role, guest_ids_of(request)))
    ids = [pk for held in (own, begun) for pk in held.values_list("pk", flat=True)[:MOST_LISTED]]
    if len(ids) >= MOST_LISTED:
        written = Message.objects.filter(conversation__in=own).order_by("-pk")
        latest = written.values_list("conversation", flat=True)
        ids += latest[:_MESSAGES_READ]
        ids += latest.filter(read=False, sender=opposite(role))[:_MESSAGES_READ]
    return ids
