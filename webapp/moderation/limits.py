"""How often one person, and one network address, may do a thing in an hour."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from webapp.accounts.models import Organisation
from webapp.moderation.models import Tally
from webapp.refusals import Refusal
from webapp.reports.actors import actor_of

WINDOW = timedelta(hours=1)


@dataclass(frozen=True)
class Limit:
    name: str
    per_person: int
    # A whole shelter, or a phone network's customers, may share one address.
    per_address: int


SEARCH = Limit("search", 120, 6000)
UPLOAD = Limit("upload", 400, 8000)
BULK_UPLOAD = Limit("bulk upload", 6000, 20_000)
STUDY_UPLOAD = Limit("study upload", 10_000, 20_000)
PUBLISH = Limit("publish", 40, 1000)
EDIT = Limit("edit", 200, 4000)
CLAIM = Limit("claim", 15, 300)
MESSAGE = Limit("message", 120, 2400)
FLAG = Limit("flag", 10, 200)
FLYER = Limit("flyer", 60, 1200)
INVITE = Limit("invite", 60, 200)
EXPORT = Limit("export", 5, 100)
ASK_CODE = Limit("ask for a code", 10, 200)
SIGN_IN = Limit("sign in", 20, 400)
# Any other form. Reviewing a study's pairs without a pause is a form a second.
OTHER = Limit("other", 5000, 50_000)
# At one account's password, from everywhere together.
MOST_GUESSES = 60

# One statement, so that requests in any number of processes each count once.
_COUNT = """
    INSERT INTO moderation_tally AS old (key, count, ends_at) VALUES (%(key)s, %(n)s, %(end)s)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN old.ends_at > %(now)s THEN old.count ELSE 0 END + %(n)s,
        ends_at = CASE WHEN old.ends_at > %(now)s THEN old.ends_at ELSE %(end)s END
    RETURNING count, ends_at
"""


class TooOften(Refusal):
    def __init__(self, retry_seconds: int) -> None:
        self.retry_seconds = retry_seconds
        minutes = ceil(retry_seconds / 60)
        words = ngettext(
            "That was a lot in a short time. Please try again in %(minutes)d minute.",
            "That was a lot in a short time. Please try again in %(minutes)d minutes.",
            minutes,
        )
        super().__init__(words % {"minutes": minutes})


def check_rate(request: HttpRequest, limit: Limit) -> None:
    """Raises TooOften. The person comes first, so that one who is refused costs others nothing."""
    factor = settings.LIMIT_FACTOR
    if user := actor_of(request).user:
        # A shelter's volunteers may share an account.
        is_trusted = (
            user.is_staff or Organisation.objects.open_to(user).filter(verified=True).exists()
        )
        most = limit.per_address if is_trusted else limit.per_person
        count(f"{limit.name} by user {user.pk}", most * factor)
    elif browser := request.session.session_key or request.COOKIES.get(settings.CSRF_COOKIE_NAME):
        count(f"{limit.name} by browser {browser}", limit.per_person * factor)
    count(f"{limit.name} from {get_ip(request)}", limit.per_address * factor)


def check_guesses(email: str) -> None:
    """Raises TooOften, alike for an address that has an account and one that has none."""
    count(f"password of {email.strip().upper()}", MOST_GUESSES)


def count(what: str, most: int, times: int = 1) -> None:
    """Raises TooOften."""
    now = timezone.now()
    key = salted_hmac("tally", what, algorithm="sha256").hexdigest()
    with connection.cursor() as cursor:
        cursor.execute(_COUNT, {"key": key, "n": times, "now": now, "end": now + WINDOW})
        so_far, ends_at = cursor.fetchone()
    if so_far > most:
        raise TooOften(ceil((ends_at - now).total_seconds()))


def delete_expired() -> None:
    Tally.objects.filter(ends_at__lt=timezone.now()).delete()
