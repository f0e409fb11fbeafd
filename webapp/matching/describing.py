"""Ranks the pairs in which one report has no photo."""

from collections.abc import Collection

import numpy as np

from webapp.matching import descriptions
from webapp.matching.prior import Rows, log_prior, rows_of
from webapp.matching.sides import Group, groups_for, other_side, reports_in
from webapp.matching.unpictured import Unpictured
from webapp.reports.models import Report

# Descriptions are read for this many, the nearest in place and time.
_DESCRIPTIONS_READ = 1000
_NEARBY_DEGREES = 0.5


def rank_by_description(
    report: Report, without_photo: Unpictured, excluded: Collection[int]
) -> list[tuple[int, float]]:
    """Ids and scores, best first."""
    sought = groups_for(report, other_side(report.kind))
    among = without_photo.among(sought)
    if report.pk in without_photo:
        among = np.append(among, _newest(report, sought))
        among = among[np.unique(among["id"], return_index=True)[1]]
    among = among[~np.isin(among["id"], list(excluded))]
    by_circumstances = log_prior(report, among)
    nearest = np.lexsort((among["id"], by_circumstances))[-_DESCRIPTIONS_READ:]
    priors = dict(zip(among["id"][nearest].tolist(), by_circumstances[nearest], strict=True))
    others = Report.objects.filter(pk__in=priors)
    scores = {
        other.pk: priors[other.pk] + descriptions.log_fit(report, other)
        for other in others.values_list("pk", *descriptions.FIELDS, named=True)
    }
    return sorted(scores.items(), key=lambda line: (-line[1], -line[0]))


def _newest(report: Report, sought: set[Group]) -> Rows:
    """From anywhere and from nearby, since a large site holds too many to weigh them all."""
    everywhere = reports_in(sought).order_by("-published_at")
    others = rows_of(everywhere[:_DESCRIPTIONS_READ])
    latitude, longitude = report.cell_latitude, report.cell_longitude
    if len(others) < _DESCRIPTIONS_READ or latitude is None or longitude is None:
        return others
    nearby = everywhere.filter(
        cell_latitude__range=(latitude - _NEARBY_DEGREES, latitude + _NEARBY_DEGREES),
        cell_longitude__range=(longitude - _NEARBY_DEGREES, longitude + _NEARBY_DEGREES),
    )
    return np.append(others, rows_of(nearby[:_DESCRIPTIONS_READ]))
