import codecs
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from reid_engine.media import video
from reid_engine.media.errors import Cause
from webapp.api.problems import problem_response
from webapp.uploads.problems import describe

# The largest video, with room for the rest of its form.
MOST_REQUEST_BYTES = video.MAX_BYTES + 10**8
# Python takes bz2 and Punycode for charsets too. One unpacks, and one takes its length squared.
_CHARSETS = ("utf-", "ascii", "iso8859-", "cp125")

View = Callable[[HttpRequest], HttpResponse]


def refuse_huge_requests(get_response: View) -> View:
    """Django would write the whole body to disk before any view could say no."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > MOST_REQUEST_BYTES:
            return problem_response(413, describe(Cause.TOO_LARGE, _("This upload")))
        if request.encoding and not codecs.lookup(request.encoding).name.startswith(_CHARSETS):
            return problem_response(415, _("Send the request in UTF-8."))
        return get_response(request)

    return middleware
