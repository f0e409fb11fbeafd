"""What a column or a value can be said to mean."""

from django.utils.translation import gettext_lazy as _

from webapp.reports.models import Sex, Species
from webapp.shelters.models import Whereabouts

FIELDS = {
    "external_id": _("Animal id"),
    "stay_id": _("Impound or intake number"),
    "intake": _("Intake type"),
    "intake_detail": _("Intake subtype"),
    "case": _("Staff only (yes or no)"),
    "date": _("Date found, lost or taken in"),
    "species": _("Kind of animal"),
    "name": _("Animal's name"),
    "breed": _("Breed"),
    "colour": _("Colour"),
    "sex": _("Sex"),
    "description": _("Description (public)"),
    "chip": _("Microchip number"),
    "photo": _("Photo's file name or address"),
    "place": _("Where it was found or lost"),
    "town": _("Town where it was found or lost"),
    "latitude": _("Latitude"),
    "longitude": _("Longitude"),
    "kennel": _("Kennel"),
    "hold_until": _("Stray hold ends"),
    "outcome": _("Outcome"),
    "outcome_date": _("Date of the outcome"),
    "back_on": _("Date it came back"),
    "ask": _("Organisation that took it (public)"),
    "died": _("Died (yes, no or a date)"),
    "condition": _("Condition (read only for a death)"),
}

MEANINGS = {
    "intake": {
        "found": _("Found: publish it"),
        "lost": _("Lost: publish it"),
        "sighted": _("Seen: publish it"),
        "private": _("Staff only"),
        "ended": _("Has ended: update its earlier report"),
        "surrender": _("Given up: leave it out"),
        "birth": _("Born in care: leave it out"),
        "wildlife": _("Wild: leave it out"),
        "skip": _("Leave it out"),
    },
    "outcome": dict(Whereabouts.choices),
    "species": {**dict(Species.choices), "wildlife": _("Wild: leave it out")},
    "sex": {**dict(Sex.choices), "unknown": _("Unknown")},
}
