"""How much the place and the day say, before any photo is looked at.

These weights are a judgement, not a measurement: see docs/matching.md.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from reid_engine.search.calibration import Floats
from webapp.reports.grid import kilometres_between
from webapp.reports.models import Kind, Report

# Together these move odds by 50 to 1 at most. So at most 12 rivals can pass a likely match.
_FAR_AWAY = 1 / 10
_FOUND_BEFORE_LOST = 1 / 5
_LONG_AFTER = 2 / 5
# Where a weight is halfway down.
_HALFWAY_KM = 10
_HALFWAY_DAYS = 30
# People notice late, and remember wrongly.
_GRACE_DAYS = 2
PRIOR_FIELDS = ("kind", "date", "cell_latitude", "cell_longitude")
# Only the grid cell, so that a ranking cannot give away an exact place. What is unknown is NaN.
ROW = np.dtype([("id", np.int64), ("latitude", float), ("longitude", float), ("day", float)])
Rows = NDArray[np.void]


def row_of(report: Any) -> tuple[int, float | None, float | None, int | None]:
    """From a report, or from a named tuple of `pk` and `PRIOR_FIELDS`."""
    day = report.date.toordinal() if report.date and report.kind != Kind.REGISTERED else None
    return report.pk or 0, report.cell_latitude, report.cell_longitude, day


def rows_of(reports: QuerySet[Report]) -> Rows:
    return np.array([*map(row_of, reports.values_list("pk", *PRIOR_FIELDS, named=True))], ROW)


def log_prior(report: Report, theirs: Rows) -> Floats:
    """What to add to each candidate's log odds."""
    _, latitude, longitude, day = np.array([row_of(report)], ROW)[0]
    kilometres = kilometres_between(
        (latitude, longitude), (theirs["latitude"], theirs["longitude"])
    )
    days = (theirs["day"] - day) * (1 if report.kind == Kind.LOST else -1)
    after = _fading(days.clip(min=0) / _HALFWAY_DAYS, _LONG_AFTER)
    by_day = _against_average(np.where(days < -_GRACE_DAYS, _FOUND_BEFORE_LOST, after))
    return _against_average(_fading(kilometres / _HALFWAY_KM, _FAR_AWAY)) + by_day


def stored_prior(report: Report, ids: Sequence[int]) -> Floats:
    """For the reports with these ids. One that was deleted just now counts as unknown."""
    stored = {row[0]: row for row in rows_of(Report.objects.filter(pk__in=ids)).tolist()}
    return log_prior(report, np.array([stored.get(pk) or row_of(Report()) for pk in ids], ROW))


def _against_average(weights: Floats) -> Floats:
    """An unknown one counts as average, and where all are equally near, none gains."""
    known = weights[~np.isnan(weights)]
    return np.nan_to_num(np.log(weights / (known.mean() if len(known) else 1)))


def _fading(steps: Floats, least: float) -> Floats:
    return least + (1 - least) / (1 + steps)
