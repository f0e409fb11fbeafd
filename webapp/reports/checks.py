"""What must hold of a report's details, whether a form or the API brings them."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.reports.models import DESCRIBING, Kind


def check_not_future(day: date | None) -> None:
    # It may be tomorrow already where the sender lives.
    if day and day > timezone.localdate() + timedelta(days=1):
        raise ValidationError(_("This date is in the future."))


def faults_in(details: Mapping[str, Any], has_photo: bool) -> dict[str, str]:
    """By the name of the field that is to be put right."""
    faults = {}
    if details.get("deceased") and details.get("kind") == Kind.LOST:
        faults["deceased"] = _("This is only for an animal that you found or saw.")
    faults |= _unless_shown(details, has_photo)
    if details.get("show_contact") and details.get("contact") == "":
        faults["contact"] = _("Give a phone number or email address to show.")
    return faults


def lacking_in(details: Mapping[str, Any], has_photo: bool) -> dict[str, str]:
    """What a draft needs before it is published, by the name of the field."""
    lacks = _unless_shown(details, has_photo)
    if not details["place"] and details["latitude"] is None:
        lacks["place"] = _("Say where the animal was.")
    if not details["kind"]:
        lacks["kind"] = _("Say whether you lost, found or saw the animal.")
    return lacks


def _unless_shown(details: Mapping[str, Any], has_photo: bool) -> dict[str, str]:
    if has_photo or any(details.get(name) for name in DESCRIBING):
        return {}
    return {"description": _("Add a photo of the animal, or describe it.")}
