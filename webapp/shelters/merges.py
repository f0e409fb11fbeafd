"""Merging two reports of one animal. The dropped one is only closed, so nothing is lost."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation, Role, User
from webapp.refusals import Refusal
from webapp.reports import chips, lifecycle
from webapp.reports.models import Report, Status
from webapp.shelters import stays
from webapp.shelters.animals import NUMBER, reports_of, shelters_of
from webapp.shelters.copying import copy_photos
from webapp.shelters.models import Double, Event, Whereabouts
from webapp.shelters.noticing import mergeable_with

State = Double.State
_FILLED_IN = ("species", "name", "breed", "colour", "sex", "description")


def doubles_of(organisation: Organisation) -> QuerySet[Double]:
    held_by = list(shelters_of(organisation).values_list("pk", flat=True))
    own = Q(first__organisation__in=held_by) | Q(second__organisation__in=held_by)
    return Double.objects.filter(own)


def offers_to(organisation: Organisation) -> QuerySet[Double]:
    """Those that wait for its answer. Of another shelter's animals, only those still public."""
    shown = Report.objects.listed() | reports_of(organisation).matched()
    offers = doubles_of(organisation).filter(state=State.OFFERED, first__in=shown, second__in=shown)
    return offers.exclude(proposed_by__in=shelters_of(organisation)).order_by("proposed_by", "pk")


def merge_that_closed(report: Report) -> Double | None:
    if report.status != Status.CLOSED:
        return None
    return Double.objects.filter(state=State.MERGED, dropped=report).order_by("decided_at").last()


def kept_instead_of(public_id: str) -> list[int]:
    """The reports that this one was merged into, and those in turn. Its flyers lead to them."""
    kept: list[int] = []
    report = Report.objects.filter(public_id=public_id).first()
    while report and report.pk not in kept[:-1] and (merge := merge_that_closed(report)):
        report = merge.kept
        kept.append(report.pk)
    return kept


def reopen(report: Report, by: User | None) -> None:
    """For a shelter's animal: it was not a double after all, or it is in care again."""
    if merge := merge_that_closed(report):
        undo(merge, by)
    else:
        stays.record_whereabouts(
            report, Whereabouts.DIED if report.deceased else Whereabouts.IN_CARE, by
        )


def _lock(double: Double) -> None:
    locking = Report.objects.select_for_update(no_key=True)
    list(locking.filter(pk__in=[double.first_id, double.second_id]).order_by("pk"))
    double.refresh_from_db()
    for report in double.reports:
        report.refresh_from_db()


@transaction.atomic
def dismiss(double: Double) -> None:
    _lock(double)
    if double.state == State.OFFERED:
        _settle(double, State.DISMISSED)


@transaction.atomic
def agree(double: Double, dropped: Report, by: User) -> bool:
    """Whether that merged them: two shelters must both agree. Raises Refusal."""
    _lock(double)
    if double.state != State.OFFERED:
        return double.state == State.MERGED
    one, other = double.reports
    allowed = mergeable_with(one, stays.shelter_of(one)).filter(pk=other.pk)
    if not one.is_compared or not allowed.exists():
        raise Refusal(_("One of the two has changed, so they can no longer be merged."))
    holders = {stays.shelter_of(report) for report in double.reports}
    agreed = holders.intersection(Organisation.objects.open_to(by, Role.STAFF))
    if double.dropped == dropped and double.proposed_by in holders - agreed:
        agreed = holders
    double.dropped = one if dropped == one else other
    if agreed == holders:
        _merge(double, double.kept, double.dropped, by)
    else:
        double.proposed_by, double.decided_at = agreed.pop(), timezone.now()
        double.save()
    return double.state == State.MERGED


def _settle(double: Double, state: Double.State) -> None:
    double.state, double.decided_at, double.proposed_by = state, timezone.now(), None
    double.dropped = double.dropped if state == State.MERGED else None
    double.save()


def _merge(double: Double, kept: Report, dropped: Report, by: User) -> None:
    added: dict[str, Any] = {
        field: getattr(dropped, field)
        for field in _FILLED_IN
        if getattr(dropped, field) and not getattr(kept, field)
    }
    new_chips = [chip for chip in dropped.chips if chip not in kept.chips]
    new_chips = new_chips[: max(0, chips.MOST_CHIPS - len(kept.chips))]
    double.added_details = added | {"chips": new_chips}
    double.added_photos.set(copy_photos(dropped, kept))
    _settle(double, State.MERGED)
    _note_on_both(double, Event.Kind.MERGED, by)
    _change(kept, **added, chips=[*kept.chips, *new_chips])
    _change(dropped, status=Status.CLOSED)


@transaction.atomic
def undo(double: Double, by: User | None) -> None:
    """Offers the pair again. A detail that someone has edited since stays as they left it."""
    _lock(double)
    kept, dropped = double.kept, double.dropped
    if double.state == State.MERGED and dropped:
        added = double.added_details
        blanks = {field: "" for field in _FILLED_IN if added.get(field) == getattr(kept, field)}
        double.added_photos.all().delete()
        _note_on_both(double, Event.Kind.UNMERGED, by)
        _change(kept, **blanks, chips=[chip for chip in kept.chips if chip not in added["chips"]])
        _change(dropped, status=Status.OPEN)
    double.added_details = {}
    _settle(double, State.OFFERED)


def _change(report: Report, **fields: Any) -> None:
    """Not `lifecycle.update`: a chip that comes with a merge is not one that someone tried out."""
    with lifecycle.changing(report.pk) as current:
        for field, value in fields.items():
            setattr(current, field, value)
        current.save()


def _note_on_both(double: Double, kind: Event.Kind, by: User | None) -> None:
    pair = Report.objects.filter(pk__in=[double.first_id, double.second_id])
    numbers = dict(pair.values_list("pk", NUMBER))
    for report, other in (double.reports, double.reports[::-1]):
        stays.note(report, kind, by, detail=numbers[other.pk])
