"""Keeps some of the web server's threads for pages, however many uploads are on their way."""

from collections.abc import Callable
from threading import BoundedSemaphore

from django.http import HttpRequest, HttpResponse

from webapp.health.views import apology

# Of 64 threads. An upload holds one for as long as its sender's connection takes.
MOST_UPLOADING = 40
# Gunicorn would wait for ever on a connection that is open and silent.
STALLED_SECONDS = 60

View = Callable[[HttpRequest], HttpResponse]


def refuse_when_crowded(get_response: View) -> View:
    places = BoundedSemaphore(MOST_UPLOADING)

    def middleware(request: HttpRequest) -> HttpResponse:
        if socket := request.META.get("gunicorn.socket"):
            socket.settimeout(STALLED_SECONDS)
        if request.content_type != "multipart/form-data":
            return get_response(request)
        if not places.acquire(blocking=False):
            return apology(request, 503)
        try:
            return get_response(request)
        finally:
            places.release()

    return middleware
