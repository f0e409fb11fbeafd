"""Which column is which, judged by its header and by its values."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from webapp.imports.reading import cells
from webapp.imports.reading.dates import readings
from webapp.imports.reading.headers import (
    claims_of,
    is_about_others,
    may_be_theirs,
    names_a_contact,
    squash,
)
from webapp.imports.reading.mappings import (
    DATE_FIELDS,
    EITHER_FIELDS,
    SHARED_FIELDS,
    Mapping,
    ending_of,
)
from webapp.imports.reading.tables import Table
from webapp.imports.reading.vocabulary import is_blank, meaning_of, plain

_ROWS_JUDGED = 300
# From the best evidence to the worst.
_NAMED, _VAGUE, _DETAIL, _VALUES_ALONE, _NAME_ALONE = range(5)
# An intake date that cannot be read is a fault to show. No other column may quietly stand in.
_NEVER_REPLACED = ("external_id", "intake", "date", "place", "kennel", "photo")
# A header with one of these words tells of some other day or event than an arrival.
_NOT_ARRIVAL = (
    "birth",
    "dob",
    "nasc",
    "nacim",
    "out",
    "updat",
    "modif",
    "vacc",
    "vacin",
    "due",
    "return",
    "location",
    "adopt",
    "move",
    "surg",
)
_NOT_OUTCOME = ("reason", "intake", "sub", "location", "motivo", "condition")


def _is_street(text: str) -> bool:
    return " " in text and meaning_of("signs", text) == "street"


def _knows(topic: str) -> Callable[[str], bool]:
    return lambda text: len(text) <= 60 and bool(meaning_of(topic, text))


_FITS: dict[str, Callable[[str], bool]] = {
    **{name: _knows(name) for name in ("intake", "species", "sex")},
    # A shelter loses few of its animals, and a list of lost pets says so in every row.
    "outcome": lambda text: _knows("outcome")(text) and meaning_of("intake", text) != "lost",
    **dict.fromkeys(DATE_FIELDS, lambda text: any(readings(text))),
    "external_id": lambda text: any(map(str.isdigit, text)) and len(text) <= 40,
    "place": _is_street,
    "town": lambda text: not meaning_of("intake", text),
    "kennel": lambda text: len(text) <= 30 and "(" not in text and not _is_street(text),
    "photo": cells.looks_like_photo,
}


def guess(table: Table) -> Mapping:
    rows = [row for _, row in islice(table.rows(), _ROWS_JUDGED)]
    offers, filled, beside_others = [], {}, False
    for position, (header, following) in enumerate(pairwise([*table.header, ""])):
        # In "Owner id, Name, Address" all three are the owner's.
        if (beside_others and may_be_theirs(header)) or names_a_contact(header, following):
            continue
        beside_others = is_about_others(header)
        filled[header] = {n for n, row in enumerate(rows) if not is_blank(row[position])}
        values = Counter(rows[n][position] for n in filled[header])
        offers += [(*offer, position) for offer in _offers(header, values, len(rows))]

    mapping = Mapping()
    evidence: dict[str, int] = {}
    for strength, _, name, position in sorted(offers):
        header = table.header[position]
        rivals = [other for other, taken in mapping.columns.items() if taken == name]
        if name in EITHER_FIELDS:
            may_join = all(filled[header].isdisjoint(filled[other]) for other in rivals)
        else:
            may_join = name in SHARED_FIELDS
        is_free = not rivals or (may_join and strength in (_NAMED, _DETAIL))
        if is_free and header not in mapping.columns:
            mapping.columns[header] = name
            evidence.setdefault(name, strength)
    if _lists_outcomes_only(evidence):
        dated = next(header for header, name in mapping.columns.items() if name == "date")
        mapping.columns[dated] = "outcome_date"
    mapping.intake = _implied_intake(mapping)
    return mapping


def _offers(header: str, values: Counter[str], rows: int) -> Iterator[tuple[int, float, str]]:
    """The strength of the evidence, a rank among equals, and the field."""
    claims = claims_of(header)
    for name, is_vague, rank in claims:
        fit = _fit(name, values)
        if name == "intake_detail":
            yield _DETAIL, rank, name
        elif is_vague:
            # Intake types are a shelter's own words more often than anything else is.
            if fit >= (0.25 if name == "intake" else 0.5):
                yield _VAGUE, rank - 200 * fit * values.total() / rows, name
        elif name in SHARED_FIELDS and not values:
            yield _NAMED, rank, name
        elif fit >= 0.2 or (values and name in _NEVER_REPLACED):
            yield _NAMED, rank + 1000 * (fit < 0.2), name
        else:
            yield _NAME_ALONE, rank, name
    if values and all(claim.is_vague for claim in claims) and not is_about_others(header):
        # One letter can mean anything: S is spayed, small, and Portuguese for yes.
        sample = Counter("" if len(text) == 1 else text for text in values.elements())
        for name in _open_to_any_header(squash(header)):
            if (fit := _fit(name, sample)) >= 0.8:
                yield _VALUES_ALONE, -fit, name


def _is_lost_and_found(values: Counter[str]) -> bool:
    """Such a list's status says what each animal is, however many are home again."""
    kinds: Counter[str] = Counter()
    for text, count in values.items():
        kinds[meaning_of("intake", text) or ending_of(text)] += count
    told = sum(kinds[kind] for kind in ("lost", "found", "sighted", "returned"))
    return bool(kinds["lost"] and kinds["returned"]) and told >= 0.8 * kinds.total()


def _fit(name: str, values: Counter[str]) -> float:
    if name in ("intake", "outcome") and _is_lost_and_found(values):
        return name == "intake"
    fits = _FITS.get(name, bool)
    fitting = sum(count for text, count in values.items() if fits(text))
    return fitting / values.total() if values else 0


def _open_to_any_header(header: str) -> Iterator[str]:
    yield from ("species", "sex", "photo")
    if not any(word in header for word in _NOT_OUTCOME):
        yield "outcome"
    if not any(word in header for word in _NOT_ARRIVAL):
        yield "intake"
        if any(word in header for word in ("date", "data", "fecha")):
            yield "date"
    if header.endswith(("id", "number")) and "animal" in header:
        yield "external_id"


def _lists_outcomes_only(evidence: dict[str, int]) -> bool:
    """Then a column called just Date is the day that the animal left."""
    return (
        evidence.get("outcome") == _NAMED
        and evidence.get("date", _NAMED) != _NAMED
        and evidence.keys().isdisjoint({"intake", "outcome_date"})
    )


def _implied_intake(mapping: Mapping) -> str:
    """A list whose date is headed Date Found holds found animals.

    A place headed so says less: a shelter's list of all its animals has one too.
    """
    dates = (header for header, name in mapping.columns.items() if name == "date")
    words = " ".join(dates).lower()
    said = {meaning_of("intake", word.replace("date", "")) for word in plain(words).split()}
    kinds = said - {""}
    return kinds.pop() if kinds in ({"found"}, {"lost"}) and "impound" not in words else "private"
