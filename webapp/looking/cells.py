"""Reports counted by the public grid, so that a map's size does not grow with their number."""

import math
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Max, Min, QuerySet

from webapp.reports.grid import CELLS_PER_DEGREE
from webapp.reports.models import Report

MOST_ACROSS = 24
# Of those in view, the newest. Any number can be reached by zooming in.
MOST_DRAWN = 1000
# At this zoom, one cell is a little wider than a pin.
_ZOOM_OF_CELLS = 13
_EDGES = {
    "south": Min("cell_latitude"),
    "west": Min("cell_longitude"),
    "north": Max("cell_latitude"),
    "east": Max("cell_longitude"),
}
# Django cannot group the rows of a query that has a limit.
_SQUARES = """
    SELECT count(*), count(*) FILTER (WHERE kind = 'lost') AS lost, avg(y) AS y, avg(x) AS x,
        min(y) AS south, min(x) AS west, max(y) AS north, max(x) AS east
    FROM ({newest}) cell (y, x, kind)
    GROUP BY floor(cell.y / {side}), floor(cell.x / {side})
    ORDER BY south DESC, west
"""


class Bounds(NamedTuple):
    south: float
    west: float
    north: float
    east: float


def inside(reports: QuerySet[Report], bounds: Bounds) -> QuerySet[Report]:
    return reports.filter(
        cell_latitude__range=(bounds.south, bounds.north),
        cell_longitude__range=(bounds.west, bounds.east),
    )


def bounds_of(reports: QuerySet[Report]) -> Bounds | None:
    """Of those that a map would draw."""
    edges = _newest(reports.exclude(cell_latitude=None)).aggregate(**_EDGES)
    return None if None in edges.values() else Bounds(**edges)


def _newest(reports: QuerySet[Report]) -> QuerySet[Report, tuple[Any, ...]]:
    cells = reports.values_list("cell_latitude", "cell_longitude", "kind")
    return cells.order_by("-published_at", "-pk")[: MOST_DRAWN + 1]


def count_cells(reports: QuerySet[Report], bounds: Bounds, zoom: int) -> list[dict[str, Any]]:
    """One entry for each square of cells that holds a report. Squares grow as a map zooms out."""
    widest = max(bounds.north - bounds.south, bounds.east - bounds.west) * CELLS_PER_DEGREE
    doublings = max(_ZOOM_OF_CELLS - zoom, math.ceil(math.log2(max(widest / MOST_ACROSS, 1))))
    side = 2**doublings / CELLS_PER_DEGREE
    newest, parameters = _newest(inside(reports, bounds)).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_SQUARES.format(newest=newest, side=side), parameters)
        names = [column.name for column in cursor.description]
        return [dict(zip(names, square, strict=True)) for square in cursor]
