"""Making or changing a report from what a partner sends. A field that is left out stays."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.core.exceptions import ValidationError as BadValue
from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from webapp.alerts import contacts
from webapp.api import external_ids
from webapp.api.attaching import attaching
from webapp.api.base import organisation_of
from webapp.api.locating import locate
from webapp.api.problems import Conflict, naming
from webapp.api.staying import save_stay
from webapp.moderation import bans
from webapp.reports import checks, lifecycle
from webapp.reports.actors import Actor
from webapp.reports.models import Kind, Report, Status
from webapp.shelters.merges import merge_that_closed
from webapp.shelters.trust import check_room_for
from webapp.uploads.fetching import tidy_url
from webapp.uploads.models import Upload

_NOT_DETAILS = ("photo", "photo_urls", "stay", "latitude", "longitude")
_ENDED = (Status.CLOSED, Status.ARCHIVED)


class Outcome(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Saved:
    report: Report
    outcome: Outcome
    # Those of the request that are still to be read.
    uploads: list[Upload]


@transaction.atomic
def create_or_update(actor: Actor, given: Mapping[str, Any], priority: int) -> Saved:
    name = given.get("external_id")
    if known := name and external_ids.report_named(actor, name, given["kind"]):
        return _save(actor, known, given, priority)
    draft = Report.objects.create(status=Status.DRAFT, **actor.sender_fields)
    saved = _save(actor, draft, {"status": Status.OPEN, **given}, priority)
    return Saved(saved.report, Outcome.CREATED, saved.uploads)


@transaction.atomic
def update(actor: Actor, report: Report, given: Mapping[str, Any], priority: int) -> Saved:
    if name := given.get("external_id", report.external_id):
        external_ids.check_free(actor, report, name, given.get("kind", report.kind))
    report.refresh_from_db(from_queryset=Report.objects.select_for_update(no_key=True))
    return _save(actor, report, given, priority)


def _save(actor: Actor, report: Report, given: Mapping[str, Any], priority: int) -> Saved:
    details = _details(actor, report, given)
    # An imported report may lack what a new one needs, and must still be able to change.
    known_faults = _faults(report, {}) if report.is_published else {}
    waiting = set(report.uploads.filter(state=Upload.State.WAITING))
    has_dropped = "photo_urls" in given and _drop_other_addresses(report, given["photo_urls"])
    with attaching(report, given.get("photo", ()), given.get("photo_urls", ()), priority) as named:
        if faults := dict(_faults(report, details).items() - known_faults.items()):
            raise ValidationError(dict(sorted(faults.items())))
        if report.kind == Kind.REGISTERED and details.get("kind") == Kind.LOST:
            lifecycle.mark_lost(report)
        changes = {name: value for name, value in details.items() if getattr(report, name) != value}
        if changes or has_dropped:
            with naming("chips"):
                lifecycle.update(report, priority, **changes)
        stay_changed = "stay" in given and save_stay(report, given["stay"])
        # New whereabouts reopen a report, but not one that this very request ends.
        if given.get("status") in _ENDED and report.status == Status.OPEN:
            lifecycle.update(report, priority, status=given["status"])
    unread = [upload for upload in named if upload.state == Upload.State.WAITING]
    has_changed = changes or has_dropped or stay_changed or not waiting.issuperset(unread)
    return Saved(report, Outcome.UPDATED if has_changed else Outcome.UNCHANGED, unread)


def _details(actor: Actor, report: Report, given: Mapping[str, Any]) -> dict[str, Any]:
    details = {name: value for name, value in given.items() if name not in _NOT_DETAILS}
    if details.get("contact") not in (None, "", report.contact):
        details["contact"] = _contact(actor, details["contact"])
    is_draft = details.get("status", report.status) == Status.DRAFT
    if is_draft and report.is_published:
        raise Conflict({"status": [_("A published report cannot become a draft again.")]})
    if details.get("status") == Status.OPEN and merge_that_closed(report):
        raise Conflict({"status": [_("Your staff merged this report into another one.")]})
    if not is_draft and not report.is_published:
        check_room_for(organisation_of(actor), 1, actor.is_test)
        details |= lifecycle.on_publishing(details.get("chips", report.chips))
    return details | locate(report, given)


def _contact(actor: Actor, typed: str) -> str:
    try:
        contact = contacts.parse(typed)
    except BadValue as error:
        raise ValidationError({"contact": error.messages}) from error
    if not actor.is_test:
        with naming("contact"):
            bans.check(actor, (), [contact])
    return contact


def _faults(report: Report, details: Mapping[str, Any]) -> dict[str, str]:
    """A draft may lack its photo and its place."""
    whole = model_to_dict(report) | dict(details)
    lacks = {} if whole["status"] == Status.DRAFT else checks.lacking_in(whole, report.has_photo)
    return checks.faults_in(whole, has_photo=True) | lacks


def _drop_other_addresses(report: Report, urls: list[str]) -> bool:
    """Files that were sent as such stay."""
    others = report.uploads.exclude(url__in=["", *map(tidy_url, urls)])
    return bool(others.delete()[0])
