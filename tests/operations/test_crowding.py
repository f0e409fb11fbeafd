"""On a real web server, whose threads are what slow senders use up."""

import socket
from contextlib import ExitStack

import requests

from tests.harness.sites import wait_for
from webapp.services.parts import WEB_THREADS

BEGINNING = (
    b"POST /api/v1/search/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n"
    b"Content-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n"
)


def test_pages_are_served_while_uploads_crawl_and_uploads_again_once_those_end(site):
    def upload():
        return requests.post(f"{site.url}/api/v1/search/", files={"photo": b"?"}, timeout=60)

    def one_more_is_refused():
        sender = senders.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        sender.sendall(BEGINNING)
        return upload().headers.get("Retry-After") == "10"

    with ExitStack() as senders:
        refused = [one_more_is_refused() for _ in range(WEB_THREADS)]
        assert refused[-1] and not refused[0]
        assert requests.get(site.url, timeout=60).ok
    wait_for(lambda: upload().status_code == 400)
