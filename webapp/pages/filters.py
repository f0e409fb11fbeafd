"""Narrowing a list of reports, by public fields and the grid cell alone."""

import math
from typing import Any

import django_filters
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Cos, Radians, Sin, TruncDate
from django.utils.translation import gettext_lazy as _

from webapp.pages.widgets import DateInput, Suggesting
from webapp.places.forms import Location, PlaceForm
from webapp.reports.grid import EARTH_RADIUS_KM
from webapp.reports.models import PUBLIC_KIND_CHOICES, Report, Species

_USUAL_KM = 25
_DISTANCES = [(25, _("25 km")), (5, _("5 km")), (100, _("100 km"))]


class NearForm(PlaceForm):
    location = Location()

    def clean(self) -> None:
        self.location = self.locate()
        if self.cleaned_data.get("place") and self.location.latitude is None and not self.errors:
            self.add_error("place", _("We do not know this place. Try the nearest town."))


class ReportFilter(django_filters.FilterSet):  # type: ignore[misc]
    """A report that leaves out its species or place stays in: it could be the one."""

    kind = django_filters.ChoiceFilter(
        label=_("Show"), choices=PUBLIC_KIND_CHOICES, empty_label=_("All reports")
    )
    species = django_filters.ChoiceFilter(
        label=_("Kind of animal"), choices=Species, empty_label=_("Any"), method="of_species"
    )
    colour = django_filters.CharFilter(
        label=_("Colour"), lookup_expr="icontains", widget=Suggesting("colours")
    )
    since = django_filters.DateFilter(label=_("Since"), method="on_or_after", widget=DateInput)
    within = django_filters.ChoiceFilter(label=_("Within"), choices=_DISTANCES, empty_label=None)

    class Meta:
        form = NearForm

    def of_species(self, reports: QuerySet[Report], name: str, species: str) -> QuerySet[Report]:
        return reports.filter(species__in=[species, ""])

    def on_or_after(self, reports: QuerySet[Report], name: str, day: Any) -> QuerySet[Report]:
        return reports.alias(day=Coalesce("date", TruncDate("published_at"))).filter(day__gte=day)

    def filter_queryset(self, reports: QuerySet[Report]) -> QuerySet[Report]:
        given = self.form.cleaned_data
        for name in self.filters.keys() - {"within"}:
            reports = self.filters[name].filter(reports, given.get(name))
        centre = self.form.location
        if centre.latitude is None:
            return reports
        return near(
            reports, centre.latitude, centre.longitude, int(given.get("within") or _USUAL_KM)
        )


def near(reports: QuerySet[Report], latitude: float, longitude: float, km: int) -> QuerySet[Report]:
    """Nearest first, then those whose place is unknown."""
    here, there = math.radians(latitude), Radians("cell_latitude")
    turn = Radians(F("cell_longitude") - longitude)
    # The cosine of the angle between the two places, seen from the Earth's centre.
    closeness = Sin(there) * math.sin(here) + Cos(there) * Cos(turn) * math.cos(here)
    reach = km / EARTH_RADIUS_KM
    within = Q(_box_around(latitude, longitude, reach), closeness__gte=math.cos(reach))
    return (
        reports.alias(closeness=closeness)
        .filter(within | Q(cell_latitude=None))
        .order_by(F("closeness").desc(nulls_last=True), "-published_at", "-pk")
    )


def _box_around(latitude: float, longitude: float, reach: float) -> Q:
    """What an index can find. It holds the circle whose radius is `reach` radians."""
    north = math.degrees(reach)
    box = Q(cell_latitude__range=(latitude - north, latitude + north))
    if abs(latitude) + north < 90:
        east = math.degrees(math.asin(math.sin(reach) / math.cos(math.radians(latitude))))
        if abs(longitude) + east < 180:
            box &= Q(cell_longitude__range=(longitude - east, longitude + east))
    return box
