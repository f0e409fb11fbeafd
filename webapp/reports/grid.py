"""The fixed grid that stands in for an exact place.

Fixed, because random offsets average out over several reports from one home.
"""

import math
from typing import Any

import numpy as np

# About 1.1 km from north to south.
CELLS_PER_DEGREE = 100
EARTH_RADIUS_KM = 6371


def cell_centre(degrees: float | None) -> float | None:
    if degrees is None:
        return None
    return round((math.floor(degrees * CELLS_PER_DEGREE) + 0.5) / CELLS_PER_DEGREE, 3)


def kilometres_between(one: tuple[float, float], other: tuple[Any, Any]) -> Any:
    """Each is a latitude and a longitude. Those of `other` may be arrays."""
    north, east, other_north, other_east = map(np.radians, (*one, *other))
    across = np.cos(north) * np.cos(other_north) * np.sin((other_east - east) / 2) ** 2
    haversine = np.sin((other_north - north) / 2) ** 2 + across
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
