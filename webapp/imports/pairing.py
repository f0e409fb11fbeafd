"""Which stay in a table is which stay that was imported before."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta

from webapp.imports.entries import Entry
from webapp.imports.models import Record
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.stays import in_order
from webapp.reports.models import Status

# Staff correct an intake date by a few days. A date farther off is another stay.
_MOST_CORRECTION = timedelta(days=14)


def pair(
    stays: Sequence[Animal], records: Sequence[Record], entries: dict[int | None, Entry]
) -> list[tuple[Animal, Record | None]]:
    """For one animal. `entries` are by the id of their report."""
    free = sorted(records, key=lambda record: record.date, reverse=True)
    # A row that makes a report has the first pick.
    waiting = sorted(stays, key=lambda stay: (not stay.skipped, in_order(stay)), reverse=True)
    tests: list[Callable[[Animal, Record], bool]] = [
        lambda stay, record: bool(stay.stay_id) and stay.stay_id == record.stay_id,
        lambda stay, record: stay.date == record.date,
        lambda stay, record: _overlap(stay, record, entries.get(record.report_id)),
    ]
    pairs: list[tuple[Animal, Record | None]] = []
    for test in tests if records else ():
        for stay in list(waiting):
            fitting = (n for n, old in enumerate(free) if _may_be(stay, old) and test(stay, old))
            if (position := next(fitting, None)) is not None:
                pairs.append((stay, free.pop(position)))
                waiting.remove(stay)
    return pairs + [(stay, None) for stay in waiting]


def _may_be(stay: Animal, record: Record) -> bool:
    ids = {stay.stay_id, record.stay_id} - {""}
    return (stay.is_ending or stay.kind == record.kind) and len(ids) < 2


def _overlap(stay: Animal, record: Record, entry: Entry | None) -> bool:
    if stay.is_ending and record.date <= stay.date:
        return record.kind != "found" or stay.date <= _end_of(record, entry)
    if stay.skipped:
        return False
    if not stay.has_date:
        return record.date <= stay.date
    # A report that no import made was dated by a person.
    if record.pk and abs(stay.date - record.date) > _MOST_CORRECTION:
        return False
    stay_end = stay.left_on if stay.outcome != "in_care" else None
    return stay.date < _end_of(record, entry) and record.date < (stay_end or date.max)


def _end_of(record: Record, entry: Entry | None) -> date:
    if entry is None:
        return date.max
    is_open = entry.report.status == Status.OPEN
    return entry.stay.left_on or entry.reunited_on or (date.max if is_open else record.date)
