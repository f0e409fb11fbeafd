from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import deciding
from webapp.api.base import Endpoint
from webapp.api.paging import page, page_of
from webapp.api.schema import operation
from webapp.api.serializers import matches as shapes
from webapp.api.serializers.matches import MatchSerializer, pairs_of
from webapp.matching.models import Match
from webapp.matching.sides import other_side
from webapp.reports.models import PUBLIC, Report

_MATCH = {200: (MatchSerializer, "The match.")}


class OfPairs(Endpoint):
    in_one_transaction = True

    def pair_in(self, given: dict[str, str]) -> tuple[Report, Report]:
        own = self.report_in(given, "report", self.own_reports().published())
        others = self.visible_reports().published().filter(kind__in=other_side(own.kind))
        return own, self.report_in(given, "other_report", others)


class _OfMatches(OfPairs):
    tag = "matches"

    def told_matches(self) -> QuerySet[Match]:
        """A match with a private report tells only that report's side."""
        told = Report.objects.filter(PUBLIC | Q(organisation=self.actor.partner))
        matches = Match.objects.filter(first__in=told, second__in=told)
        return matches.select_related("first", "second")

    def own_match(self, public_id: str) -> Match:
        match = get_object_or_404(self.told_matches(), public_id=public_id)
        get_object_or_404(self.own_reports().filter(pk__in=[match.first_id, match.second_id])[:1])
        return match

    def shown(self, match: Match, asked: str = "") -> Response:
        return self.answer(MatchSerializer, pairs_of([match], self.actor, asked)[0])

    def decided(self, own: Report, other: Report, state: str) -> Response:
        deciding.decide(self.actor, own, other, state)
        match = Match.objects.get(first__in=[own, other], second__in=[own, other])
        return self.shown(match, own.public_id)


class Matches(_OfMatches):
    @operation(
        "list_matches", {200: (page_of(MatchSerializer), "Newest first.")}, query=shapes.MatchQuery
    )
    def get(self, request: Request) -> Response:
        """List the matches of your reports."""
        query, own = self.query(shapes.MatchQuery), self.own_reports()
        asked = query.get("report", "")
        matches, own = self.told_matches(), own.filter(public_id=asked) if asked else own
        if "state" in query:
            matches = matches.filter(state=query["state"])
        return page(
            matches,
            query,
            lambda rows: self.show(MatchSerializer, pairs_of(rows, self.actor, asked)),
            ways=[Q(first__in=own), Q(second__in=own)],
        )

    @operation("decide_pair", _MATCH, body=shapes.DecisionOnPairSerializer)
    def post(self, request: Request) -> Response:
        """Decide on a pair of reports, also one that was never suggested."""
        given = self.body(shapes.DecisionOnPairSerializer)
        return self.decided(*self.pair_in(given), given["state"])


class OneMatch(_OfMatches):
    @operation("get_match", _MATCH)
    def get(self, request: Request, id: str) -> Response:
        """Get a match."""
        return self.shown(self.own_match(id))


class Decision(_OfMatches):
    @operation("decide_match", _MATCH, body=shapes.DecisionSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Confirm or reject a match.

        To confirm is to say that the animal is home, which closes both reports. If the other
        report is someone else's, they are asked, and the match stays `suggested` until they agree.
        """
        match = self.own_match(id)
        state = self.body(shapes.DecisionSerializer)["state"]
        return self.decided(*shapes.sides_of(match, self.actor), state)
