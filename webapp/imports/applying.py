"""Applies the next few hundred animals of an import, in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from webapp.imports import storing
from webapp.imports.doubles import pass_on_outcomes
from webapp.imports.entries import Entry, lock_entries, unsaved_record
from webapp.imports.merging import merge
from webapp.imports.models import Import, Record, Row
from webapp.imports.photos import attach_photos
from webapp.imports.reading.albums import Album
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.notes import Note
from webapp.reports.models import Report
from webapp.shelters.models import Double, Event
from webapp.shelters.stays import moved_away_from
from webapp.shelters.trust import check_room_for

ROWS_AT_ONCE = 500
# Each photo takes queries of its own, while the reports are locked.
_ROWS_WITH_PHOTOS = 50


def own(table_import: Import, rows: "QuerySet[Any]") -> "QuerySet[Any]":
    return rows.filter(organisation=table_import.organisation_id, is_test=table_import.is_test)


def check_room(table_import: Import, new_reports: int) -> None:
    if new_reports and not table_import.by_operator:
        check_room_for(table_import.organisation, new_reports, table_import.is_test)


def apply_next(table_import: Import, album: Album) -> bool:
    """False when none was left. The caller saves the import. Raises Refusal."""
    waiting = table_import.staged.filter(external_id__gt=table_import.reached)
    has_photos = album or "photo" in table_import.mapping["columns"].values()
    size = _ROWS_WITH_PHOTOS if has_photos else ROWS_AT_ONCE
    ids = list(waiting.order_by("external_id").values_list("external_id", flat=True)[:size])
    if not ids:
        return False
    staged = waiting.filter(external_id__lte=ids[-1])
    columns = staged.values_list("pk", "skipped", "reasons", "animal", named=True)
    rows = [(row, Animal.from_json(row.animal)) for row in columns if row.animal]
    pairs = _merge_all(table_import, [animal for _, animal in rows])
    entries = pass_on_outcomes(table_import, pairs)
    check_room(table_import, sum(entry.is_new for entry in entries))
    storing.store_reports(entries)
    told = [(animal, entry) for animal, entry in pairs if animal.line]
    attach_photos(table_import, album, told)
    storing.store_records(entries)
    storing.store_effects(table_import, entries)
    _count(table_import, rows, [entry for _, entry in told])
    table_import.reached = ids[-1]
    storing.announce(entries)
    return True


def _merge_all(table_import: Import, animals: Sequence[Animal]) -> list[tuple[Animal, Entry]]:
    rows, records = defaultdict(list), defaultdict(list)
    for animal in animals:
        rows[animal.external_id].append(animal)
    known = _records_of(table_import, rows)
    entries: dict[int | None, Entry] = {entry.report.pk: entry for entry in lock_entries(known)}
    for record in known:
        records[record.external_id].append(record)
    for external_id in moved_away_from(table_import.organisation) & (rows.keys() - records.keys()):
        for animal in rows[external_id]:
            animal.skipped = animal.skipped or Note.MOVED
    return [pair for key in rows for pair in merge(table_import, rows[key], records[key], entries)]


def _records_of(table_import: Import, ids: Collection[str]) -> list[Record]:
    """With an unsaved one for each report that got such an id by phone, folder or API."""
    records = list(own(table_import, Record.objects.filter(external_id__in=ids)))
    recorded = {record.report_id for record in records}
    # Excluding the blank id lets Postgres use the index of ids.
    reports = own(table_import, Report.objects.filter(external_id__in=ids).exclude(external_id=""))
    held = list(reports.values_list("pk", "external_id", "kind", "date", "created_at"))
    unknown = set(ids) - {record.external_id for record in records} - {row[1] for row in held}
    others = held + _numbered(table_import, unknown)
    return records + [unsaved_record(table_import, *r) for r in others if r[0] not in recorded]


def _numbered(table_import: Import, numbers: Collection[str]) -> list[Any]:
    """The latest animal that intake gave each number. A moved one's is another shelter's."""
    moves = Event.objects.filter(stay=OuterRef("pk"), kind=Event.Kind.MOVED)
    merges = Double.objects.filter(dropped=OuterRef("pk"), state=Double.State.MERGED)
    reports = own(table_import, Report.objects.filter(stay__number__in=set(numbers) - {""}))
    reports = reports.filter(~Exists(moves), ~Exists(merges), external_id="", records=None)
    rows = reports.order_by("pk").values_list("pk", "stay__number", "kind", "date", "created_at")
    return list({row[1]: row for row in rows}.values())


def reasons_of(animal: Animal) -> list[str]:
    return [animal.skipped, *animal.flags] if animal.skipped else animal.flags


def _count(table_import: Import, rows: Sequence[tuple[Any, Animal]], told: Sequence[Entry]) -> None:
    created = sum(entry.is_new for entry in told)
    updated = sum(not e.is_new and bool(e.changes or e.uploads or e.has_passed_on) for e in told)
    table_import.created += created
    table_import.updated += updated
    table_import.unchanged += len(told) - created - updated
    table_import.skipped += sum(bool(animal.skipped) - row.skipped for row, animal in rows)
    table_import.flagged += sum(bool(animal.flags) for _, animal in rows)
    noted = defaultdict(list)
    for row, animal in rows:
        if row.reasons != reasons_of(animal):
            noted[bool(animal.skipped), tuple(reasons_of(animal))].append(row.pk)
    for (skipped, reasons), row_ids in noted.items():
        Row.objects.filter(pk__in=row_ids).update(skipped=skipped, reasons=list(reasons))
