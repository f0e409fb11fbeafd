"""The log that match workers and partners follow.

Read from its start, it names every published report.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Func, Value

from webapp.accounts.models import Organisation
from webapp.reports.models import Change, Report, Status
from webapp.webhooks import events

_LOG_LOCK = 1


def record_change(report: Report) -> None:
    record_changes([report])


def record_changes(reports: Sequence[Report]) -> None:
    """Call this last in the transaction that changes the reports.

    Ids alone can commit out of order, and a reader would skip the late one. The lock lasts until
    commit, which puts them in order; taking it last keeps it short, and free of deadlocks.
    """
    published = {report.pk: report for report in reports if report.is_published}
    if not published:
        return
    _lock_log()
    replaced = Change.objects.filter(report_id__in=published)
    before = {change.report_id: change for change in replaced}
    replaced.delete()
    Change.objects.bulk_create(_change(report, before.get(pk)) for pk, report in published.items())
    # Here, because pages, imports and timers all close reports, and each of them logs it.
    open_before = [published[pk] for pk, change in before.items() if change.is_open]
    events.reports_closed([report for report in open_before if report.status != Status.OPEN])


def _change(report: Report, last: Change | None) -> Change:
    holders = {*last.former_organisation_ids, last.organisation_id} if last else set()
    return Change(
        report_id=report.pk,
        public_id=report.public_id,
        organisation_id=report.organisation_id,
        former_organisation_ids=sorted(filter(None, holders - {report.organisation_id})),
        external_id=report.external_id,
        is_test=report.is_test,
        was_listed=report.is_listed or bool(last and last.was_listed),
        is_open=report.status == Status.OPEN,
    )


def record_changes_of(organisation: Organisation) -> None:
    """Of all its reports, when only the organisation has changed. Call this last, as above."""
    _lock_log()
    renumbered = Func(Value(f"{Change._meta.db_table}_id_seq"), function="nextval")
    Change.objects.filter(report_id__in=organisation.report_set.values("pk")).update(id=renumbered)


def _lock_log() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOG_LOCK])


def changes_after(position: int, limit: int) -> list[Change]:
    return list(Change.objects.filter(pk__gt=position).order_by("pk")[:limit])


def latest_position() -> int:
    return Change.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
