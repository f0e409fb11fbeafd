"""A record with its report, and the one place that keeps an import off a person's work."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.utils import timezone

from webapp.claims.models import Reunion
from webapp.imports.facts import FACTS, STAY_FIELDS, UNSAID, Values, checksum
from webapp.imports.models import Import, Record
from webapp.reports.models import Report, Status
from webapp.shelters.models import Stay

_SINGLE = {fact for fact, fields in FACTS.items() if len(fields) == 1}


@dataclass(eq=False)
class Entry:
    record: Record
    report: Report
    # That of a lost or sighted animal is never stored.
    stay: Stay
    reunited_on: date | None = None
    is_new: bool = False
    is_record_changed: bool = False
    # Its row has changed the report that it was merged into.
    has_passed_on: bool = False
    # As in `Effect`.
    changes: dict[str, Any] = field(default_factory=dict)
    uploads: list[tuple[int, int]] = field(default_factory=list)

    def _holder(self, name: str) -> Report | Stay:
        return self.stay if name in STAY_FIELDS else self.report

    def read(self, fact: str) -> Values:
        if fact in _SINGLE:
            return (getattr(self._holder(fact), fact),)
        return tuple([getattr(self._holder(name), name) for name in FACTS[fact]])

    def holds(self, fact: str, written: int) -> bool:
        values = self.read(fact)
        if fact != "outcome":
            return checksum(values) == written
        # Time archives a report, and that is nobody's edit.
        statuses = {values[0], Status.OPEN if values[0] == Status.ARCHIVED else values[0]}
        return not self.reunited_on and any(checksum((s, *values[1:])) == written for s in statuses)

    def is_untouched(self, fact: str) -> bool:
        return self.holds(fact, self.record.written.get(fact, UNSAID[fact]))

    def offer(self, fact: str, values: Values) -> None:
        if self.is_new or (self.read(fact) != values and self.is_untouched(fact)):
            self.write(fact, values)

    def write(self, fact: str, values: Values) -> None:
        if self.report.kind != "found":
            blanks = FACTS[fact].items()
            pairs = zip(blanks, values, strict=True)
            values = tuple(blank if name in STAY_FIELDS else new for (name, blank), new in pairs)
        if (old := self.read(fact)) == values:
            return
        for name, value in zip(FACTS[fact], values, strict=True):
            setattr(self._holder(name), name, value)
        written, new_checksum = self.record.written, checksum(values)
        if not self.is_new:
            self.changes[fact] = [old, written.get(fact, UNSAID[fact]), new_checksum]
        written[fact], self.is_record_changed = new_checksum, True

    def restore(self, fact: str, stored: list[Any], old_checksum: int) -> None:
        """From an effect's JSON, in which a date is text."""
        fields = [self._holder(name)._meta.get_field(name) for name in FACTS[fact]]
        values = zip(fields, stored, strict=True)
        self.write(fact, tuple(field.to_python(value) for field, value in values))  # type: ignore[union-attr]
        self.record.written[fact], self.is_record_changed = old_checksum, True


def unsaved_record(
    table_import: Import, report_id: int, number: str, kind: str, day: date | None, made: datetime
) -> Record:
    """For a report that came by phone, folder or API."""
    return Record(
        organisation_id=table_import.organisation_id,
        is_test=table_import.is_test,
        report_id=report_id,
        external_id=number,
        kind=kind,
        date=day or timezone.localdate(made),
    )


def lock_entries(records: Iterable[Record]) -> list[Entry]:
    """For those whose report still exists."""
    by_report = {record.report_id: record for record in records if record.report_id}
    locking = Report.objects.select_for_update(no_key=True).order_by("pk")
    reports = list(locking.filter(pk__in=by_report))
    stays = Stay.objects.in_bulk(by_report)
    reunited = {
        report_id: at.date()
        for side in ("lost", "found")
        for report_id, at in Reunion.objects.filter(**{f"{side}__in": by_report})
        .order_by("pk")
        .values_list(side, "created_at")
    }
    return [
        Entry(
            by_report[report.pk],
            report,
            stays.get(report.pk) or Stay(number=by_report[report.pk].external_id),
            reunited.get(report.pk) if report.status != Status.OPEN else None,
        )
        for report in reports
    ]
