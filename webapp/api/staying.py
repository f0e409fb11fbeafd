"""What a shelter's own software says of an animal's kennel and whereabouts."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from webapp.reports.models import Kind, Report
from webapp.shelters import stays
from webapp.shelters.models import Stay, Whereabouts

_OF_LEAVING = ("whereabouts", "left_on")


def save_stay(report: Report, given: Mapping[str, Any]) -> bool:
    """Whether anything changed."""
    if report.kind != Kind.FOUND or not report.is_published:
        raise ValidationError({"stay": [_("Only a published report of a found animal has this.")]})
    is_new = not Stay.objects.filter(report=report).exists()
    stay = stays.admit(report)
    changes = {name: value for name, value in given.items() if getattr(stay, name) != value}
    # Null leaves the day to us, and an animal in care has none. Neither is news a second time.
    is_in_care = given.get("whereabouts", stay.whereabouts) == Whereabouts.IN_CARE
    if is_in_care or not given.get("left_on"):
        changes.pop("left_on", None)
    amended = {name: changes[name] for name in changes.keys() - set(_OF_LEAVING)}
    # A new stay is a change to log, too.
    if amended or is_new:
        stays.amend(report, None, **amended)
    if changes.keys() & set(_OF_LEAVING):
        whereabouts, ask = given.get("whereabouts", stay.whereabouts), given.get("ask", stay.ask)
        stays.record_whereabouts(report, whereabouts, None, given.get("left_on"), ask)
    return is_new or bool(changes)
