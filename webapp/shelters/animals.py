"""An organisation's animals, as its lists, its export and its public page read them."""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import Organisation
from webapp.reports import chips
from webapp.reports.models import Kind, Report, ReportQuerySet, Status
from webapp.shelters.models import SOON, Stay, Whereabouts

# Looked up report by report, since for a join Postgres would read every stay that there has been.
_STAY = Stay.objects.filter(pk=OuterRef("pk"))
LEFT_ON = Subquery(_STAY.values("left_on"))
# A report from a folder or a video has no stay.
IN_CARE = Q(Coalesce(Subquery(_STAY.values(is_here=Q(whereabouts=Whereabouts.IN_CARE))), True))
NUMBER = Coalesce(NullIf("stay__number", Value("")), "external_id")
_MOST_LOOKED_UP = 1000
GROUPS = {
    "here": _("In care"),
    "ending": _("Hold ends soon"),
    "left": _("Left, and still listed"),
    "lost": _("Reported lost"),
    "all": _("Everything"),
}


def shelters_of(organisation: Organisation) -> QuerySet[Organisation]:
    """Itself, and those that it coordinates."""
    return Organisation.objects.filter(Q(pk=organisation.pk) | Q(coordinator=organisation))


def reports_of(organisation: Organisation) -> ReportQuerySet:
    held_by = list(shelters_of(organisation).values_list("pk", flat=True))
    return Report.objects.real().published().filter(organisation__in=held_by)


def in_group(group: str) -> Q:
    """One of `GROUPS`."""
    found, today = Q(kind=Kind.FOUND, status=Status.OPEN), timezone.localdate()
    here = found & IN_CARE & Q(deceased=False)
    return {
        "here": here,
        "ending": here & Q(stay__hold_until__range=(today, today + SOON)),
        "left": found & ~IN_CARE,
        "lost": Q(kind=Kind.LOST, status=Status.OPEN),
        "all": Q(pk__isnull=False),
    }[group]


def publicly_named(text: str) -> Q:
    """Every word, in what anyone may see."""
    return Q(*(_has_word(word, Q(from_partner=False)) for word in text.split()))


def named(text: str) -> Q:
    """For staff: a kennel and a microchip too. Kennel 1 is not kennel 12."""
    wanted = Q(*(_has_word(word, Q()) for word in text.split()))
    wanted |= _with_stay(kennel__icontains=text, kennel__iregex=rf"(^|\W){re.escape(text)}($|\W)")
    return wanted | Q(chips__contains=[chips.normalise(text)[:32]])


def exactly_named(text: str) -> Q:
    by_stay = _with_stay(kennel__iexact=text) | _with_stay(number__iexact=text)
    return by_stay | Q(external_id__iexact=text)


def _has_word(word: str, id_is_shown: Q) -> Q:
    found = Q(id_is_shown, external_id__icontains=word) | _with_stay(number__icontains=word)
    for field in ("name", "breed", "colour"):
        found |= Q(**{f"{field}__icontains": word})
    return found


def _with_stay(**lookups: str) -> Q:
    """By their ids while they are few, since no index serves an OR across two tables."""
    stays = Stay.objects.filter(**lookups)
    ids = list(stays.values_list("pk", flat=True)[: _MOST_LOOKED_UP + 1])
    is_few = len(ids) <= _MOST_LOOKED_UP
    return Q(pk__in=ids) if is_few else Q(Exists(stays.filter(pk=OuterRef("pk"))))
