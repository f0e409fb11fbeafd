"""The rules that turn a row into an animal, or give the reason why it makes no report."""

import hashlib
from collections import Counter
from collections.abc import Generator, Sequence
from datetime import date, timedelta

from webapp.imports.reading import cells
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.dates import read_date
from webapp.imports.reading.mappings import Mapping, ending_of
from webapp.imports.reading.notes import Note
from webapp.imports.reading.tables import Table
from webapp.imports.reading.vocabulary import is_blank, meaning_of
from webapp.reports.chips import MOST_CHIPS

_SKIPPED = {
    "surrender": Note.SURRENDER,
    "birth": Note.BIRTH,
    "wildlife": Note.WILDLIFE,
    "skip": Note.UNWANTED,
}
_PUBLISHED = ("found", "lost", "sighted")
_LONGEST_ID = 255
_LONGEST_CELL = 4_000
# What stays the same in a list with no ids, while an animal changes kennel or leaves.
_IDENTIFYING = ("date", "species", "name", "breed", "colour", "sex", "place")


class _Cells:
    """A row's mapped cells by field, without the blank ones."""

    def __init__(self, fields: dict[int, str], row: list[str]) -> None:
        self._texts: dict[str, list[str]] = {}
        for position, name in fields.items():
            text = row[position][:_LONGEST_CELL]
            if name in ("external_id", "stay_id"):
                self._texts[name] = [cells.read_id(text)]
            elif text and not is_blank(text):
                self._texts.setdefault(name, []).append(text)

    def all(self, name: str) -> Sequence[str]:
        return self._texts.get(name, ())

    def __getitem__(self, name: str) -> str:
        return self._texts[name][0] if name in self._texts else ""


def read_animals(table: Table, mapping: Mapping, today: date) -> Generator[Animal, None, None]:
    """One for each row. The mapping's `day_first` must be settled."""
    columns = mapping.columns
    fields = {n: columns[header] for n, header in enumerate(table.header) if header in columns}
    has_ids = mapping.has("external_id") or mapping.has("stay_id")
    alike: Counter[str] = Counter()
    for line, row in table.rows():
        said = _Cells(fields, row)
        animal = Animal(line, said["external_id"] or said["stay_id"])
        if not has_ids:
            animal.external_id = _made_up_id(said, alike)
        animal.skipped = _fault(animal, row, table) or _read(animal, said, mapping, today)
        animal.external_id = animal.external_id[:_LONGEST_ID]
        yield animal


def _made_up_id(said: _Cells, alike: Counter[str]) -> str:
    facts = "|".join(said[name].casefold() for name in _IDENTIFYING)
    digest = hashlib.sha256(facts.encode()).hexdigest()[:10].upper()
    # The kittens of one litter have equal rows.
    alike[digest] += 1
    return f"{digest}-{alike[digest]}"


def _fault(animal: Animal, row: list[str], table: Table) -> str:
    if row == table.header_cells:
        return Note.HEADER
    if any(row[len(table.header) :]):
        return Note.SHIFTED
    if not animal.external_id:
        return Note.NO_ID
    if len(animal.external_id) > _LONGEST_ID or cells.is_rounded(animal.external_id):
        return Note.DAMAGED_ID
    return ""


def _read(animal: Animal, said: _Cells, mapping: Mapping, today: date) -> str:
    """Even a surrender's dates are read: they tell what became of a stray of before."""
    intake, species = _intake(said, mapping), _species(said, mapping)
    animal.stay_id = said["stay_id"][:_LONGEST_ID]
    animal.is_ending = intake == "ended"
    _read_outcome(animal, said, mapping, today)
    undated = _read_date(animal, said, mapping, today)
    if animal.is_ending and animal.outcome == "returned":
        animal.date, animal.flags = today if undated else animal.date, []
        return Note.HOME
    if skipped := _SKIPPED.get("wildlife" if species == "wildlife" else intake) or undated:
        animal.flags.clear()
        return skipped
    animal.kind = intake if intake in ("lost", "sighted") else "found"
    animal.staff_only, animal.is_case = intake not in _PUBLISHED, intake == "case"
    animal.has_intake = mapping.has("intake") or intake != "private"
    animal.species = species
    _read_details(animal, said, mapping)
    return ""


def _intake(said: _Cells, mapping: Mapping) -> str:
    """Other columns can make a row more private, and never less."""
    intake = mapping.meaning("intake", said["intake"]) if mapping.has("intake") else mapping.intake
    if intake in _SKIPPED:
        return intake
    details = {meaning_of("intake", text) for text in said.all("intake_detail")}
    if skipped := details & {"birth", "wildlife"}:
        return min(skipped)
    details.add(meaning_of("intake", said["outcome"]))
    if intake == "private":
        details.add(meaning_of("intake", said["intake"]))
    return "case" if "case" in details or any(map(cells.is_yes, said.all("case"))) else intake


def _species(said: _Cells, mapping: Mapping) -> str:
    species = mapping.meaning("species", said["species"])
    if species not in ("other", "bird", "rabbit"):
        return species
    by_breed = meaning_of("breed", said["breed"])
    # A rabbit's breed may be Silver Fox.
    is_wild = by_breed == "wildlife" and species == "bird"
    return by_breed if by_breed and (species == "other" or is_wild) else species


def _read_date(animal: Animal, said: _Cells, mapping: Mapping, today: date) -> str:
    if day := read_date(said["date"], mapping.day_first):
        animal.date = day
        if day > today + timedelta(days=1):
            animal.flags.append(Note.FUTURE_DATE)
    elif said["date"]:
        return Note.BAD_DATE
    elif animal.left_on or not mapping.has("date"):
        animal.date, animal.has_date = animal.left_on or today, False
    else:
        return Note.NO_DATE
    return ""


def _read_outcome(animal: Animal, said: _Cells, mapping: Mapping, today: date) -> None:
    status = _outcome_in_status(animal, said, mapping)
    outcome = status or mapping.meaning("outcome", said["outcome"])
    left_on = read_date(said["outcome_date"], mapping.day_first)
    if said["outcome_date"] and not left_on:
        animal.flags.append(Note.BAD_OUTCOME_DATE)
    if left_on and not said["outcome"] and not status:
        # A release date that has yet to come is the end of a hold.
        outcome, left_on = ("left", left_on) if left_on <= today else (outcome, None)
    back_on = read_date(said["back_on"], mapping.day_first)
    if back_on and outcome in ("fostered", "adopted", "transferred"):
        outcome, left_on = "in_care", back_on
    signs = [said["intake"], said["species"], *said.all("intake_detail"), *said.all("condition")]
    deaths = [text for text in said.all("died") if cells.is_yes(text) or _says_dead(text)]
    animal.deceased = outcome == "died" or bool(deaths) or any(map(_says_dead, signs))
    if animal.deceased and outcome != "returned":
        days = (read_date(text, mapping.day_first) for text in deaths)
        outcome, left_on = "died", next(filter(None, days), left_on)
    animal.outcome, animal.left_on = outcome, left_on
    # It is public, and where an animal was adopted such a column may name a person.
    animal.ask = cells.without_contacts(said["ask"][:200]) if outcome == "transferred" else ""


def _outcome_in_status(animal: Animal, said: _Cells, mapping: Mapping) -> str:
    """One column may say both how it came and how it ended: "Lost", "Lost - reunited"."""
    ending = ending_of(said["intake"])
    if animal.is_ending:
        return ending or "returned"
    if ending != "returned" or mapping.has("outcome"):
        return ""
    return ending if _intake(said, mapping) in _PUBLISHED else ""


def _says_dead(text: str) -> bool:
    return meaning_of("death", text) == "dead"


def _read_details(animal: Animal, said: _Cells, mapping: Mapping) -> None:
    animal.name = cells.read_name(said["name"], animal.external_id)
    animal.breed = cells.read_look("/".join(said.all("breed")))
    animal.colour = cells.read_look("/".join(said.all("colour")))
    animal.sex = mapping.meaning("sex", said["sex"]).replace("unknown", "")
    animal.description = cells.without_contacts("\n".join(said.all("description")))[:2000]
    animal.place = " ".join(said["place"].split())[:200]
    animal.town = " ".join(", ".join(said.all("town")).split())[:200]
    position = cells.read_degrees(said["latitude"], 90), cells.read_degrees(said["longitude"], 180)
    # Software writes zeros where it has no position.
    if all(position):
        animal.latitude, animal.longitude = position
    elif None in position and said["latitude"] and said["longitude"]:
        animal.flags.append(Note.BAD_POSITION)
    animal.kennel = said["kennel"][:80]
    animal.hold_until = read_date(said["hold_until"], mapping.day_first)
    animal.photos = [photo for text in said.all("photo") for photo in cells.read_photos(text)]
    for numbers, flag in map(cells.read_chips, said.all("chip")):
        animal.chips = list(dict.fromkeys(animal.chips + numbers))[:MOST_CHIPS]
        if flag and flag not in animal.flags:
            animal.flags.append(flag)
