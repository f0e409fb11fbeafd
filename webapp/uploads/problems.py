"""What a sender is told about a file that cannot be used."""

from django.utils.translation import gettext_lazy as _

from reid_engine.media import opening, video
from reid_engine.media.errors import Cause

# Set aside after it made a worker fail several times.
UNPROCESSABLE = "unprocessable"
# Of a file that was to be fetched from an address.
FORBIDDEN_ADDRESS = "forbidden_address"
NOT_THERE = "not_there"
NOT_ALLOWED = "not_allowed"
UNREACHABLE = "unreachable"
DUPLICATE = "duplicate"

_MESSAGES = {
    Cause.EMPTY: _("%(name)s is empty. Please choose it again."),
    Cause.CUT_OFF: _("%(name)s is cut off or damaged. Please send it again, or try another."),
    Cause.UNREADABLE: _("%(name)s is not a photo or video that we can read."),
    Cause.TOO_LARGE: _(
        "%(name)s is too large. A photo may have %(photo_mb)d MB, and a video %(video_gb)d GB."
    ),
    Cause.TOO_MANY_PIXELS: _("%(name)s has too many pixels. Please send a smaller copy."),
    Cause.NO_PICTURE: _("%(name)s has sound but no picture."),
    Cause.TOO_LONG: _("%(name)s is too long. A video may last %(minutes)d minutes."),
    Cause.TOO_COMPLEX: _("%(name)s is saved in a way that takes too long to read. Try a copy."),
    UNPROCESSABLE: _("We could not work with %(name)s. Please try another photo or video."),
    FORBIDDEN_ADDRESS: _(
        "%(name)s was not fetched: its address is not on the public web, or redirects too often."
    ),
    NOT_THERE: _("%(name)s was not found at its address."),
    NOT_ALLOWED: _("%(name)s was not fetched: its site asks for a sign-in, or turned us away."),
    UNREACHABLE: _("%(name)s was not fetched: its site did not answer, or was too slow."),
    DUPLICATE: _("%(name)s was left out: this report already has the same file."),
}


def describe(problem: str, name: str) -> str:
    return str(_MESSAGES[problem]) % {
        "name": name,
        "photo_mb": opening.MAX_BYTES // 10**6,
        "video_gb": video.MAX_BYTES // 10**9,
        "minutes": video.MAX_SECONDS // 60,
    }
