"""Reports counted by the public grid, so that a map's size does not grow with their number."""

import math
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet

from webapp.reports.grid import CELLS_PER_DEGREE
from webapp.reports.models import Kind, Report

MOST_ACROSS = 24
# The newest in view: so many lost pets, and so many others, which an import would crowd out.
MOST_DRAWN = 1000
# From here in all are drawn, since no zoom parts the animals of one shelter.
_ZOOM_OF_ALL = 12
# At this zoom, one cell is a little wider than a pin.
_ZOOM_OF_CELLS = 13
# Django cannot group the rows of a query that has a limit.
_EDGES = "SELECT min(y), min(x), max(y), max(x) FROM ({cells}) cell (y, x, kind)"
_SQUARES = """
    SELECT count(*), count(*) FILTER (WHERE kind = 'lost') AS lost, avg(y) AS y, avg(x) AS x,
        min(y) AS south, min(x) AS west, max(y) AS north, max(x) AS east
    FROM ({cells}) cell (y, x, kind)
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
    cells, parameters = _cells(reports.exclude(cell_latitude=None), only_newest=True)
    with connection.cursor() as cursor:
        cursor.execute(_EDGES.format(cells=cells), parameters)
        edges = cursor.fetchone()
    return None if None in edges else Bounds(*edges)


def _cells(reports: QuerySet[Report], only_newest: bool) -> tuple[str, tuple[Any, ...]]:
    cells = reports.values_list("cell_latitude", "cell_longitude", "kind").order_by()
    if only_newest:
        newest, most = cells.order_by("-published_at", "-pk"), MOST_DRAWN + 1
        lost, others = newest.filter(kind=Kind.LOST), newest.exclude(kind=Kind.LOST)
        cells = lost[:most].union(others[:most], all=True)
    return cells.query.sql_with_params()


def count_cells(
    reports: QuerySet[Report], bounds: Bounds, zoom: int
) -> tuple[list[dict[str, Any]], bool]:
    """Each square of cells that holds a report, and whether all were counted.

    Squares grow as a map zooms out.
    """
    widest = max(bounds.north - bounds.south, bounds.east - bounds.west) * CELLS_PER_DEGREE
    doublings = max(_ZOOM_OF_CELLS - zoom, math.ceil(math.log2(max(widest / MOST_ACROSS, 1))))
    side = 2**doublings / CELLS_PER_DEGREE
    only_newest = zoom < _ZOOM_OF_ALL
    cells, parameters = _cells(inside(reports, bounds), only_newest)
    with connection.cursor() as cursor:
        cursor.execute(_SQUARES.format(cells=cells, side=side), parameters)
        names = [column.name for column in cursor.description]
        squares = [dict(zip(names, square, strict=True)) for square in cursor]
    lost, count = (sum(square[name] for square in squares) for name in ("lost", "count"))
    return squares, not only_newest or max(lost, count - lost) <= MOST_DRAWN
