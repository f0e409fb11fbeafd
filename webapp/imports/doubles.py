"""An outcome on a report that staff have merged away is that of the report which they kept."""

from collections.abc import Sequence

from webapp.imports.entries import Entry, lock_entries, unsaved_record
from webapp.imports.merging import take_outcome
from webapp.imports.models import Import, Record
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.notes import Note
from webapp.reports.models import Report, Status
from webapp.shelters.animals import NUMBER
from webapp.shelters.merges import kept_instead_of
from webapp.shelters.models import Double, Whereabouts

# Not `left`, which any unknown outcome is, such as the "Duplicate" that a double is closed with.
_FINAL = (Whereabouts.RETURNED, Whereabouts.ADOPTED, Whereabouts.RELEASED, Whereabouts.DIED)


def pass_on_outcomes(table_import: Import, pairs: Sequence[tuple[Animal, Entry]]) -> list[Entry]:
    """The entries of `pairs`, with those of the kept reports that are not among them."""
    entries = {entry.report.pk: entry for _, entry in pairs if not entry.is_new}
    ended = {
        entry.report.pk: stay
        for stay, entry in pairs
        if stay.line and stay.outcome in _FINAL and entry.report.status == Status.CLOSED
    }
    merges = Double.objects.filter(state=Double.State.MERGED, dropped__in=entries.keys() & ended)
    others = []
    for dropped_id in sorted(set(merges.values_list("dropped", flat=True))):
        stay, dropped = ended[dropped_id], entries[dropped_id]
        for kept_id in kept_instead_of(dropped.report.public_id)[-1:]:
            if kept_id not in entries:
                others += lock_entries(_record_of(table_import, kept_id))
                entries |= {entry.report.pk: entry for entry in others[-1:]}
            if kept := entries.get(kept_id):
                _pass_on(table_import, stay, dropped, kept)
    return [*(entry for _, entry in pairs), *others]


def _pass_on(table_import: Import, stay: Animal, dropped: Entry, kept: Entry) -> None:
    # It may have left, and have come back as the kept one.
    if stay.left_on and stay.left_on < kept.record.date:
        return
    if kept.report.organisation_id == table_import.organisation_id:
        had_changed = "outcome" in kept.changes
        take_outcome(table_import, stay, kept)
        dropped.has_passed_on = "outcome" in kept.changes and not had_changed
    elif kept.report.status == Status.OPEN and kept.stay.is_in_care:
        stay.flags.append(Note.MERGED_AWAY)


def _record_of(table_import: Import, report_id: int) -> list[Record]:
    """An unsaved one, if no table has named that report."""
    if known := Record.objects.filter(report=report_id).order_by("pk").last():
        return [known]
    rows = Report.objects.filter(pk=report_id).values_list(NUMBER, "kind", "date", "created_at")
    return [unsaved_record(table_import, report_id, *row) for row in rows]
