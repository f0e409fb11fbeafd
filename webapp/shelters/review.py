"""The matches that a shelter has yet to look at."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation

from webapp.accounts.models import Organisation
from webapp.claims.models import Conversation
from webapp.matching.models import WORTH_A_LOOK, Candidate, Match
from webapp.pages.paging import AtLeast, counted
from webapp.reports.models import Kind, Report
from webapp.shelters.animals import reports_of
from webapp.shelters.models import Whereabouts

# A long queue is read only as far as the holds that end within these many days of today.
_DAYS_READ = (0, 1, 4, 16)
_READ_AHEAD = 20
_SIDES = (("report", "other"), ("other", "report"))


@dataclass(frozen=True)
class Pair:
    """One of the shelter's reports and someone's listed one."""

    ours_id: int
    theirs_id: int
    # The same two, as the line of a ranking has them.
    ranked_id: int
    listed_id: int


class Queue(NamedTuple):
    pairs: list[Pair]
    total: int


def queue_of(organisation: Organisation, reaching: int = 1) -> Queue:
    """The hold that ends nearest to today first, and then the surest match.

    Of a long one, the start, which goes some way past the position `reaching`.
    """
    if isinstance(counted(reports_of(organisation).matched()), AtLeast):
        for days in map(timedelta, _DAYS_READ):
            ending = (timezone.localdate() - days, timezone.localdate() + days)
            pairs = _pairs(organisation, hold_until__range=ending, whereabouts=Whereabouts.IN_CARE)
            if len(pairs) >= reaching + _READ_AHEAD:
                return Queue(pairs, AtLeast(len(pairs)))
    pairs = _pairs(organisation)
    return Queue(pairs, len(pairs))


def _pairs(organisation: Organisation, **stayed: object) -> list[Pair]:
    """A pair counts from either side's ranking.

    Among many lost dogs the shelter's may rank one low, while that guardian's own search ranks it
    first.
    """
    today, places = timezone.localdate(), []
    for ours, theirs in _SIDES:
        wanted = {f"{ours}__stay__{lookup}": value for lookup, value in stayed.items()}
        rows = (
            open_lines(organisation, ours, theirs)
            .filter(**wanted)
            .values_list(
                *(ours, theirs, "probability"),
                *(f"{ours}__kind", f"{ours}__stay__hold_until", f"{ours}__stay__whereabouts"),
            )
        )
        for our_id, their_id, probability, kind, *stay in rows:
            order = (_urgency(today, *stay), -probability, kind != Kind.FOUND, our_id, their_id)
            line = (our_id, their_id) if ours == "report" else (their_id, our_id)
            places.append((order, Pair(our_id, their_id, *line)))
    queue: dict[frozenset[int], Pair] = {}
    for _order, pair in sorted(places, key=lambda place: place[0]):
        queue.setdefault(frozenset((pair.ours_id, pair.theirs_id)), pair)
    return list(queue.values())


def _urgency(today: date, hold_until: date | None, whereabouts: str | None) -> tuple[int, int]:
    """A hold that ended months ago is less pressing than tomorrow's, and yesterday's is not."""
    if whereabouts not in (None, Whereabouts.IN_CARE):
        return (2, 0)
    return (1, 0) if hold_until is None else (0, abs((hold_until - today).days))


def open_lines(organisation: Organisation, ours: str, theirs: str) -> QuerySet[Candidate]:
    own = reports_of(organisation).matched().filter(kind__in=[Kind.FOUND, Kind.LOST])
    lines = Candidate.objects.filter(
        Q(report__kind=Kind.LOST, other__kind__in=[Kind.FOUND, Kind.SIGHTED])
        | Q(other__kind=Kind.LOST, report__kind__in=[Kind.FOUND, Kind.SIGHTED]),
        WORTH_A_LOOK,
        **{f"{ours}__in": own, f"{theirs}__in": Report.objects.listed()},
    )
    decided = Match.objects.exclude(state=Match.State.SUGGESTED)
    for one, other in _SIDES:
        lines = lines.exclude(Exists(decided.filter(first=OuterRef(one), second=OuterRef(other))))
        talking = Conversation.objects.filter(lost=OuterRef(one), found=OuterRef(other))
        lines = lines.exclude(Exists(talking))
    return lines.order_by()


def first_message(ours: Report, theirs: Report) -> str:
    """In the guardian's language. A death or a seizure needs a person's own words."""
    if ours.is_private or ours.kind != Kind.FOUND:
        return ""
    with translation.override(theirs.language):
        return render_to_string("shelters/first_message.txt", {"report": ours}).strip()
