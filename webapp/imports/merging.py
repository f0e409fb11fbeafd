"""Brings one animal's reports into line with its rows. Nothing is stored here."""

from collections.abc import Sequence
from datetime import date

from django.utils import timezone

from webapp.imports import facts
from webapp.imports.entries import Entry
from webapp.imports.models import Import, Record
from webapp.imports.pairing import pair
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.notes import Note
from webapp.imports.reading.stays import carry_back, in_order, join_rows
from webapp.reports.chips import MOST_TRIED
from webapp.reports.models import Report, Status, Visibility
from webapp.shelters.models import Stay, Whereabouts

# A row with no outcome is news after these. After any other it comes from an older file.
_MAY_COME_BACK = (Whereabouts.FOSTERED, Whereabouts.LEFT)


def merge(
    table_import: Import,
    rows: Sequence[Animal],
    records: Sequence[Record],
    entries: dict[int | None, Entry],
) -> list[tuple[Animal, Entry]]:
    """Each of the animal's reports with what is known of its stay, on line 0 if no row tells."""
    own = {
        entry.report.pk: entry
        for record in records
        if (entry := entries.get(record.report_id))
        and entry.report.organisation_id == table_import.organisation_id
    }
    stays, told = join_rows(rows), []
    for stay, record in pair(stays, records, entries):
        entry = own.get(record.report_id or 0) if record else None
        if entry and stay.is_ending and stay.skipped in ("", Note.HOME):
            _place_ending(stay, own.pop(entry.report.pk))
            told.append((stay, entry))
        elif stay.skipped:
            if entry and stay.has_date:
                # The shelter has corrected itself: this was no stray.
                entry.offer("visibility", (Visibility.PRIVATE,))
        elif record and not entry:
            stay.skipped = Note.MOVED if record.report_id in entries else Note.DELETED
        else:
            entry = entry or _new_entry(table_import, stay)
            own.pop(entry.report.pk, None)
            _take_details(table_import, stay, entry)
            told.append((stay, entry))
    untold = [(_as_row(entry), entry) for entry in own.values()]
    carry_back([*stays, *(stay for stay, _ in untold)])
    known = sorted(told + untold, key=lambda pair: in_order(pair[0]))
    # An id is unique among a shelter's reports, so the latest stay holds it.
    latest = {entry.report.kind: entry for _, entry in known}
    for stay, entry in known:
        is_latest = latest[entry.report.kind] is entry
        entry.write("external_id", (entry.record.external_id if is_latest else "",))
        if stay.line or stay.outcome != entry.stay.whereabouts:
            take_outcome(table_import, stay, entry)
    return known


def _place_ending(stay: Animal, entry: Entry) -> None:
    """Its date may be that of the ending, so the row changes nothing but the outcome."""
    stay.skipped, stay.kind, stay.date = "", entry.record.kind, entry.record.date
    if stay.kind != "found":
        # However it ended, nobody is looking for it now.
        stay.outcome, stay.deceased = Whereabouts.RETURNED, False


def _new_entry(table_import: Import, stay: Animal) -> Entry:
    now = timezone.now()
    shared = {"organisation_id": table_import.organisation_id, "is_test": table_import.is_test}
    report = Report(
        kind=stay.kind,
        status=Status.OPEN,
        created_at=now,
        published_at=now,
        from_partner=table_import.from_partner,
        **shared,
    )
    record = Record(external_id=stay.external_id, kind=stay.kind, date=stay.date, **shared)
    return Entry(record, report, Stay(number=stay.external_id), is_new=True)


def _as_row(entry: Entry) -> Animal:
    record, stay = entry.record, entry.stay
    return Animal(
        line=0,
        kind=record.kind,
        stay_id=record.stay_id,
        date=record.date,
        outcome=stay.whereabouts,
        left_on=stay.left_on,
        deceased=entry.report.deceased,
    )


def _take_details(table_import: Import, stay: Animal, entry: Entry) -> None:
    record = entry.record
    stay.staff_only |= record.is_case
    _count_chips(stay, entry)
    for fact, values in facts.details_of(stay, table_import.organisation, entry.is_new).items():
        entry.offer(fact, values)
    # An undated row takes its place among the others by the day that is already known.
    stay.date = stay.date if stay.has_date else record.date
    is_case = stay.is_case or record.is_case
    known = stay.date, stay.stay_id or record.stay_id, is_case, table_import.layout_id
    if known != (record.date, record.stay_id, record.is_case, record.layout_id):
        record.date, record.stay_id, record.is_case, record.layout_id = known
        entry.is_record_changed = True


def _count_chips(stay: Animal, entry: Entry) -> None:
    """A table is no way around the limit on trying out other people's numbers."""
    new = set(stay.chips).difference(entry.report.chips)
    if not new or not entry.is_untouched("chips"):
        return
    if entry.report.chips_tried + len(new) > MOST_TRIED:
        stay.chips = []
        stay.flags.append(Note.CHANGED_CHIP)
    else:
        entry.report.chips_tried += len(new)


def take_outcome(table_import: Import, stay: Animal, entry: Entry) -> None:
    if entry.reunited_on or _is_old_news(stay, entry):
        return
    known = entry.stay
    left_on = stay.left_on or (known.left_on if stay.outcome == known.whereabouts else None)
    values = facts.outcome_of(table_import.organisation, stay.outcome, left_on, table_import.day)
    # What happened after a person's entry does not undo it.
    is_later = (known.left_on or date.max) < (stay.left_on or date.min)
    if entry.is_untouched("outcome") or (is_later and entry.report.status != Status.CLOSED):
        entry.write("outcome", values)
        if known.whereabouts != Whereabouts.TRANSFERRED:
            entry.offer("ask", ("",))
        entry.offer("deceased", (stay.deceased,))
    elif stay.deceased:
        entry.offer("deceased", (True,))


def _is_old_news(stay: Animal, entry: Entry) -> bool:
    known = entry.stay
    if stay.left_on and known.left_on:
        return stay.left_on < known.left_on and known.whereabouts != Whereabouts.LEFT
    if stay.outcome != Whereabouts.IN_CARE:
        return False
    if entry.report.kind != "found":
        return entry.report.status != Status.OPEN or entry.report.deceased
    return not known.is_in_care and known.whereabouts not in _MAY_COME_BACK
