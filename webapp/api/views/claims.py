from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import deciding
from webapp.api.paging import PageQuery, page, page_of
from webapp.api.schema import operation
from webapp.api.serializers import claims as shapes
from webapp.api.serializers.claims import ClaimSerializer, MessageSerializer
from webapp.api.serializers.links import is_own
from webapp.api.views.matches import OfPairs
from webapp.claims import conversations
from webapp.claims.actions import ACTIONS
from webapp.claims.models import Conversation, Role
from webapp.claims.sides import Side, by_report
from webapp.indexing import found_first
from webapp.partners.models import Scope

_CLAIM = {200: (ClaimSerializer, "The claim.")}
_CLAIMS = Conversation.objects.select_related("lost", "found", "reunion")


class _OfClaims(OfPairs):
    tag = "claims"
    scope = Scope.MESSAGES

    def own_claims(self) -> QuerySet[Conversation]:
        held = by_report(self.actor, Role.GUARDIAN) | by_report(self.actor, Role.FINDER)
        return _CLAIMS.filter(held)

    def own_claim(self, public_id: str) -> Conversation:
        return get_object_or_404(self.own_claims(), public_id=public_id)

    def own_sides(self, claim: Conversation) -> list[Side]:
        sides = (Side(claim, role) for role in Role)
        return [side for side in sides if side.report and is_own(side.report, self.actor)]

    def speaking(self, claim: Conversation, given: Mapping[str, Any]) -> Side:
        sides = [side for side in self.own_sides(claim) if given.get("role") in (None, side.role)]
        if len(sides) != 1:
            raise ValidationError({"role": [_("Say for which of your reports you speak.")]})
        return sides[0]


class Claims(_OfClaims):
    @operation(
        "list_claims", {200: (page_of(ClaimSerializer), "Newest first.")}, query=shapes.ClaimQuery
    )
    def get(self, request: Request) -> Response:
        """List the claims about your reports, and those that you made."""
        query, claims = self.query(shapes.ClaimQuery), _CLAIMS.all()
        # A shelter has a large share of all claims, but hardly any as a guardian.
        as_guardian = Conversation.objects.filter(by_report(self.actor, Role.GUARDIAN))
        ways = [found_first(as_guardian), by_report(self.actor, Role.FINDER)]
        if asked := query.get("report"):
            claims, ways = self.own_claims(), [Q(lost__public_id=asked), Q(found__public_id=asked)]
        return page(
            claims,
            query,
            lambda rows: self.show(ClaimSerializer, [self.own_sides(row)[0] for row in rows]),
            ways=ways,
        )

    @operation("make_claim", {201: (ClaimSerializer, "Sent.")}, body=shapes.NewClaimSerializer)
    def post(self, request: Request) -> Response:
        """Write to the sender of a report that may be the same animal as yours.

        A pair of reports has one claim, whichever side writes first.
        """
        given = self.body(shapes.NewClaimSerializer)
        with transaction.atomic():
            side = deciding.conversation_with(*self.pair_in(given))
            conversations.say(side, given["text"])
        return self.answer(ClaimSerializer, side, 201)


class OneClaim(_OfClaims):
    @operation("get_claim", _CLAIM)
    def get(self, request: Request, id: str) -> Response:
        """Get a claim."""
        return self.answer(ClaimSerializer, self.own_sides(self.own_claim(id))[0])


class Messages(_OfClaims):
    personal = "message"

    def show_again(self, id: int) -> Any:
        messages = self.own_claim(self.kwargs["id"]).messages.all()
        return self.show(MessageSerializer, get_object_or_404(messages, pk=id))

    @operation(
        "list_messages", {200: (page_of(MessageSerializer), "Oldest first.")}, query=PageQuery
    )
    def get(self, request: Request, id: str) -> Response:
        """Read a claim's messages."""
        messages, query = self.own_claim(id).messages.all(), self.query(PageQuery)
        return page(
            messages, query, lambda rows: self.show(MessageSerializer, rows), oldest_first=True
        )

    @operation(
        "send_message", {201: (MessageSerializer, "Sent.")}, body=shapes.NewMessageSerializer
    )
    def post(self, request: Request, id: str) -> Response:
        """Answer in a claim.

        After 10 messages with no answer, the next is refused.
        """
        claim, given = self.own_claim(id), self.body(shapes.NewMessageSerializer)
        side = self.speaking(claim, given)
        if "phone" in given:
            conversations.show_phone(side, given["phone"])
        else:
            conversations.say(side, given["text"])
        sent = side.sent.latest("pk")
        conversations.mark_read(side, sent.pk)
        return self.answer(MessageSerializer, sent, 201)


class Actions(_OfClaims):
    @operation("act_in_claim", _CLAIM, body=shapes.ActionSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Ask for proof, say that the animal is home, or end the conversation."""
        claim, given = self.own_claim(id), self.body(shapes.ActionSerializer)
        side = self.speaking(claim, given)
        ACTIONS[given["action"]](side)
        return self.answer(ClaimSerializer, Side(self.own_claim(id), side.role))
