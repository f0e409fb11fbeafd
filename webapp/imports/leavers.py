"""Animals that have dropped off a list of those in care. Only a person closes them."""

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce
from django.utils import timezone

from webapp.imports import storing
from webapp.imports.applying import ROWS_AT_ONCE
from webapp.imports.entries import lock_entries
from webapp.imports.models import Import, Record
from webapp.imports.steps import locked
from webapp.reports.models import Kind, Report, Status
from webapp.shelters.animals import IN_CARE
from webapp.shelters.models import Double, Whereabouts


def _still_here(table_import: Import) -> QuerySet[Report]:
    reports = Report.objects.filter(organisation=table_import.organisation_id, status=Status.OPEN)
    return reports.filter(IN_CARE)


def find_leavers(table_import: Import) -> list[int]:
    """A table with the dates of outcomes is a history, and says by itself who left."""
    if "outcome_date" in table_import.mapping["columns"].values():
        return []
    rows = table_import.staged.filter(external_id=OuterRef("external_id"))
    rows = rows.alias(
        kind=Coalesce(KT("animal__kind"), Value(Kind.FOUND), output_field=TextField())
    )
    # A lost pet whose row now says found has left the list of the lost.
    same = Q(kind=OuterRef("kind")) | Q(skipped=True) | Q(animal__has_key="is_ending")
    records, is_listed = (
        Record.objects.filter(layout=table_import.layout),
        Exists(rows.filter(same)),
    )
    gone = records.filter(~is_listed, report__in=_still_here(table_import))
    # Of an animal that was listed twice, the shelter may have kept the other row.
    merges = Double.objects.filter(
        state=Double.State.MERGED, dropped__records__in=records.filter(is_listed)
    )
    merged = [report_id for pair in merges.values_list("first", "second") for report_id in pair]
    return list(gone.exclude(report__in=merged).values_list("pk", flat=True))


def leavers(table_import: Import) -> QuerySet[Report]:
    return _still_here(table_import).filter(records__in=table_import.leaver_ids).order_by("pk")


def close_leavers(table_import: Import) -> int:
    """Undoing the import reopens them, and so does a later list that has them again."""
    closed = 0
    while True:
        with locked(table_import):
            batch, rest = table_import.leaver_ids[:ROWS_AT_ONCE], table_import.leaver_ids
            if not batch:
                return closed
            records = Record.objects.filter(pk__in=batch, report__in=_still_here(table_import))
            entries = [e for e in lock_entries(records) if e.report.status == Status.OPEN]
            for entry in entries:
                entry.write(
                    "outcome", (Status.CLOSED, Whereabouts.LEFT, timezone.localdate(), None)
                )
            table_import.leaver_ids = rest[len(batch) :]
            table_import.save()
            storing.store_reports(entries)
            storing.store_records(entries)
            storing.store_effects(table_import, entries)
            storing.announce(entries)
        closed += len(entries)
