"""Which reports may be compared. Species is the only detail that rules one out."""

from itertools import product
from typing import NamedTuple

from webapp.reports.models import PUBLIC, PUBLIC_KINDS, Kind, Report, ReportQuerySet, Species

_UNSTATED = ("", Species.OTHER)
_GUARDIANS = (Kind.LOST, Kind.REGISTERED)
_FINDERS = (Kind.FOUND, Kind.SIGHTED)
GROUP_FIELDS = ("kind", "species", "visibility", "deceased", "is_test", "organisation")


class Group(NamedTuple):
    """What the gallery filters by."""

    kind: str
    species: str
    is_private: bool
    test_pool: int | None


def other_side(kind: str) -> list[str]:
    if not kind:
        return list(PUBLIC_KINDS)
    return list(_FINDERS if kind in _GUARDIANS else _GUARDIANS)


def own_side(kind: str) -> list[str]:
    return [same for same in PUBLIC_KINDS if same not in other_side(kind)]


def group_of(report: Report) -> Group:
    return Group(report.kind, report.species, report.is_private, report.test_pool)


def groups_for(report: Report, kinds: list[str], *, private: bool = False) -> set[Group]:
    stated = Species.values if report.species in _UNSTATED else [report.species]
    species = [*stated, *map(str, _UNSTATED)]
    return {Group(*pair, private, report.test_pool) for pair in product(kinds, species)}


def reports_in(groups: set[Group]) -> ReportQuerySet:
    """The reports of what `groups_for` gave."""
    kinds, species, (private,), (test_pool,) = map(set, zip(*groups, strict=True))
    reports = Report.objects.listed(test_pool)
    if private:
        reports = Report.objects.matched().in_pool(test_pool).exclude(PUBLIC)
    return reports.filter(kind__in=kinds, species__in=species)
