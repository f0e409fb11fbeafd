"""What an organisation may do before an operator has verified it."""

import unicodedata

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation, Role, User
from webapp.moderation import audit
from webapp.moderation.models import Verb
from webapp.refusals import Refusal
from webapp.reports import lifecycle
from webapp.reports.actors import Actor

# About what one private person could publish in a day.
MOST_UNVERIFIED_REPORTS = 1000
MOST_UNVERIFIED_PER_PERSON = 3


def check_may_found(user: User) -> None:
    """Raises Refusal."""
    waiting = Organisation.objects.open_to(user, Role.MANAGER).filter(verified=False)
    if not user.is_staff and waiting.count() >= MOST_UNVERIFIED_PER_PERSON:
        words = _("You can have at most %(most)d organisations that are not yet verified.")
        raise Refusal(words % {"most": MOST_UNVERIFIED_PER_PERSON})


def check_room_for(organisation: Organisation, new_reports: int, is_test: bool = False) -> None:
    """Raises Refusal. Closed reports count too, or closing them would make room without end.

    Test reports have a room of their own.
    """
    if organisation.verified:
        return
    held = organisation.report_set.filter(is_test=is_test).published()
    if held.count() + new_reports > MOST_UNVERIFIED_REPORTS:
        words = _("Until an operator has verified you, you can list at most %(most)d animals.")
        raise Refusal(words % {"most": MOST_UNVERIFIED_REPORTS})


def named_by_operator(name: str, kind: str = Organisation.Kind.SHELTER) -> Organisation:
    """For the command line: the one with that id, or the verified one of that name, or a new one.

    Never an unverified one by its name, which anyone could have taken.
    """
    known = Organisation.objects.filter(Q(public_id=name) | Q(verified=True, name__iexact=name))
    return known.first() or Organisation.objects.create(name=name, kind=kind, verified=True)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def check_name_is_free(name: str) -> None:
    """Raises Refusal if a verified one has it, whatever the case, accents and punctuation."""
    taken = Organisation.objects.filter(verified=True).values_list("name", flat=True)
    if _letters(name) in map(_letters, taken):
        raise Refusal(
            _("A verified organisation has this name. Ask it to invite you, or add your town.")
        )


@transaction.atomic
def set_verified(organisation: Organisation, verified: bool, operator: Actor) -> None:
    """Raises Refusal."""
    if organisation.verified == verified:
        return
    if verified:
        check_name_is_free(organisation.name)
    organisation.verified = verified
    # With the name that the operator saw.
    organisation.save(update_fields=["verified", "name"])
    done = "verified" if verified else "no longer verified"
    audit.record(operator, Verb.CHANGED, detail=f"organisation {organisation.public_id} {done}")
    lifecycle.note_new_standing(organisation)
