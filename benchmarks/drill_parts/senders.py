"""Partners and guardians who send each request again until it is acknowledged."""

import io
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import requests
from PIL import Image

from tests.harness.mail import MailReceiver, link_in
from tests.harness.sites import wait_for

PLACE = "Canoas, Brazil"
# A worker that died unnoticed holds its job for five minutes.
PATIENCE_SECONDS = 420
_TRY_AGAIN = {"no answer", 409, 500, 503}


@dataclass(frozen=True)
class Pair:
    """A lost and a found report that must match."""

    lost: str
    found: str
    # Whose inbox must be alerted. With none, the partner's webhook must be.
    guardian: str = ""


class Senders:
    def __init__(self, site_url: str, key: str, mail: MailReceiver) -> None:
        self.site_url, self.key, self.mail = site_url, key, mail
        self.answers: list[int | str] = []
        self.acknowledged: list[str] = []
        self.confirmations: list[Future[None]] = []
        self._inboxes = ThreadPoolExecutor(1)

    def setbacks(self, since: int = 0) -> Counter[int | str]:
        return Counter(answer for answer in self.answers[since:] if answer in _TRY_AGAIN)

    def api(self, method: str, path: str, **options) -> dict:
        """With no `external_id`, only the Idempotency-Key keeps a retry from doubling a report."""
        headers = {"Authorization": f"Bearer {self.key}", "Idempotency-Key": str(uuid4())}
        return self._ask(requests, method, f"/api/v1/{path}", headers=headers, **options).json()

    def report_by_api(self, kind: str, photo: bytes, **fields) -> dict:
        fields |= {"kind": kind, "place": PLACE}
        answer = self.api("POST", "reports/", data=fields, files={"photo": photo})
        self.acknowledged.append(answer["report"]["id"])
        return answer

    def pair_by_photo(self, photo: Path) -> Pair:
        """One photo at two sizes, which matches whatever else the site holds by then."""
        smaller, picture = io.BytesIO(), Image.open(photo).convert("RGB")
        picture.resize((picture.width * 4 // 5, picture.height * 4 // 5)).save(smaller, "JPEG")
        lost = self.report_by_api("lost", photo.read_bytes())
        found = self.report_by_api("found", smaller.getvalue())
        return Pair(lost["report"]["id"], found["report"]["id"])

    def pair_by_chip(self, number: int, photo: Path, other_photo: Path) -> Pair:
        chip, guardian = f"985112{number:09}", f"guardian-{number}@example.org"
        found = self.report_by_api("found", other_photo.read_bytes(), chips=chip)
        lost = self._report_on_the_pages(photo, chips=chip, contact=guardian)
        self.confirmations.append(self._inboxes.submit(self._confirm, guardian))
        return Pair(lost, found["report"]["id"], guardian)

    def _confirm(self, guardian: str) -> None:
        invitation = self.mail.wait_for(guardian, "/confirm/", PATIENCE_SECONDS)
        path, browser = (
            link_in(invitation, "/confirm/").removeprefix(self.site_url),
            self._browser(),
        )
        self._ask(browser, "POST", path)

    def _report_on_the_pages(self, photo: Path, **fields) -> str:
        browser = self._browser()
        begun = self._ask(browser, "POST", "/new/lost/", files={"photo": photo.read_bytes()})
        report_id = begun.json()["action"].split("/")[2]
        form = {"kind": "lost", "place": PLACE, **fields}
        assert self._ask(browser, "POST", f"/reports/{report_id}/edit/", data=form).is_redirect

        def is_published() -> bool:
            self._ask(browser, "GET", f"/reports/{report_id}/preview/")
            answer = self._ask(browser, "POST", f"/reports/{report_id}/publish/")
            return answer.headers["Location"].endswith("/link/")

        wait_for(is_published, PATIENCE_SECONDS)
        self.acknowledged.append(report_id)
        return report_id

    def _browser(self) -> requests.Session:
        browser = requests.Session()
        token = self._ask(browser, "GET", "/").cookies["csrftoken"]
        browser.headers.update({"X-CSRFToken": token, "Accept": "application/json"})
        return browser

    def _ask(self, client, method: str, path: str, **options) -> requests.Response:
        def attempt() -> list[requests.Response]:
            try:
                answer = client.request(
                    method, self.site_url + path, timeout=120, allow_redirects=False, **options
                )
                self.answers.append(status := answer.status_code)
            except requests.RequestException:
                self.answers.append(status := "no answer")
            if status in _TRY_AGAIN:
                time.sleep(0.5)
                return []
            assert answer.ok, f"{method} {path} was answered {status}: {answer.text[:300]}"
            return [answer]

        return wait_for(attempt, PATIENCE_SECONDS)[0]
