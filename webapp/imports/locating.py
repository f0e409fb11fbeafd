"""Where a row's animal was found or lost, with nobody there to ask."""

import re
from functools import lru_cache

from webapp.accounts.models import Organisation
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.vocabulary import meaning_of
from webapp.places.gazetteer import nearest, read_place
from webapp.places.towns import Town, fold
from webapp.reports.grid import cell_centre, kilometres_between

Position = tuple[float, float]
# The place as written, the public town, the latitude and the longitude.
Place = tuple[str, str, float | None, float | None]

# A street or a district has namesakes all over the world. A town this near is no accident.
_NEAR_KM = 100
_WIDELY_KNOWN = 50_000
_STATE_IN_BRACKETS = re.compile(r" in ([^,()]+) \((\w\w)\)$")


def locate(animal: Animal, shelter: Organisation, or_shelter: bool) -> Place | None:
    home = None
    if shelter.latitude is not None and shelter.longitude is not None:
        home = shelter.latitude, shelter.longitude
    written = animal.place
    if written and animal.town.casefold() not in written.casefold():
        written = f"{written}, {animal.town}"[:200]
    if animal.latitude is not None and animal.longitude is not None:
        area = _area_of(cell_centre(animal.latitude), cell_centre(animal.longitude))
        return written or animal.town, area, animal.latitude, animal.longitude
    for text in dict.fromkeys(filter(None, (animal.place, animal.town))):
        if town := _town_in(_last_parts(text), home):
            return written or animal.town, town.area, town.latitude, town.longitude
    if or_shelter:
        return written or shelter.address, shelter.area, shelter.latitude, shelter.longitude
    return None


def _last_parts(address: str) -> str:
    """Without the street and the postcode, most of a table's addresses are the same few."""
    address = re.sub(r"\d+", "", _STATE_IN_BRACKETS.sub(r", \1, \2", address))
    first, _comma, rest = address.partition(",")
    # Only at its end: St Paul is a town.
    is_street = meaning_of("signs", first.strip().rpartition(" ")[2]) == "street"
    return rest if is_street else address


@lru_cache(maxsize=10_000)
def _area_of(latitude: float, longitude: float) -> str:
    town = nearest(latitude, longitude)
    return town.area if town else ""


@lru_cache(maxsize=10_000)
def _town_in(text: str, home: Position | None) -> Town | None:
    reading = read_place(text)
    if home:
        near = (town for town in reading.towns if _distance(town, home) < _NEAR_KM)
        if town := min(near, key=lambda town: _distance(town, home), default=None):
            return town
    if not reading.is_certain:
        return None
    town, words = reading.towns[0], fold(text).split()
    is_qualified = len(words) > 1 and town.lies_in(words[-1:])
    return town if is_qualified or (not home and town.population >= _WIDELY_KNOWN) else None


def _distance(town: Town, home: Position) -> float:
    return float(kilometres_between((town.latitude, town.longitude), home))
