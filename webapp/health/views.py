import sys

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from webapp.api.problems import problem_response
from webapp.health.checks import missing_for_search
from webapp.health.metrics import SiteCollector
from webapp.health.outages import is_outage
from webapp.refusals import Busy


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    missing = missing_for_search()
    return JsonResponse({"ready": not missing, "missing": missing}, status=503 if missing else 200)


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not token or not constant_time_compare(given, f"Bearer {token}"):
        raise Http404
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_LATEST)


def server_error(request: HttpRequest) -> HttpResponse:
    """In an outage this answers 503, after which browsers and partners send the request again."""
    error = sys.exception()
    return apology(request, 503 if error and is_outage(error) else 500)


def apology(request: HttpRequest, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        words = _("It was nothing that you did. Please try again in a moment.")
        response: HttpResponse = problem_response(status, words)
    else:
        # Without the request, since the session may be out of reach.
        response = HttpResponse(render_to_string("500.html"), status=status)
    if status == 503:
        response["Retry-After"] = Busy.RETRY_SECONDS
    return response
