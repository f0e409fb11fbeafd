"""People in Chromium."""

import re
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

from tests.harness.sites import Site

_PASSWORD = "the breadth of every feature"
# The page notes both moments itself, which leaves out the time of the program that drives it.
_NOTE_FIRST_CHOICE = (
    """addEventListener("change", () => sessionStorage.chosen ??= Date.now(), true)"""
)
_SETTLED = """([text, pictures]) => {
    const images = pictures ? [...document.querySelectorAll(pictures)] : [];
    return document.readyState !== "loading"
        && !document.querySelector("[hx-get]")
        && new RegExp(text).test(document.querySelector("main").textContent)
        && (!pictures || (images.length && images.every((image) => image.naturalWidth)))
        && Date.now() - (sessionStorage.chosen ?? 0);
}"""


class Person:
    def __init__(self, browser: Browser, site: Site) -> None:
        # The policy would forbid the script that watches the page.
        context = browser.new_context(base_url=site.url, reduced_motion="reduce", bypass_csp=True)
        context.set_default_timeout(180_000)
        context.add_init_script(_NOTE_FIRST_CHOICE)
        self.page: Page = context.new_page()

    def open(self, path: str) -> None:
        assert self.page.goto(path, wait_until="networkidle").ok, path
        self.page.evaluate("sessionStorage.removeItem('chosen')")

    def choose(self, files: Sequence[Path], field: str = "photo") -> None:
        self.page.locator(f"[name={field}]").set_input_files(files)

    def press(self, button: str) -> None:
        self.page.get_by_role("button", name=re.compile(button)).first.click()

    def settle(self, text: str, pictures: str = "") -> float:
        """Seconds from choosing a file until the page says that, and awaits no worker."""
        waited = self.page.wait_for_function(_SETTLED, arg=[text, pictures], polling=20)
        return waited.json_value() / 1000

    def fetch(self, path: str, form: dict[str, str] | None = None) -> bytes:
        """As a link or a form would."""
        if form is None:
            answer = self.page.request.get(path)
        else:
            cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
            signed = form | {"csrfmiddlewaretoken": cookies["csrftoken"]}
            answer = self.page.request.post(path, form=signed)
        assert answer.ok, f"{path}: {answer.status}"
        return answer.body()


class Operator(Person):
    """The site's first administrator, who also stands for its shelters and research teams."""

    def __init__(self, browser: Browser, site: Site) -> None:
        super().__init__(browser, site)
        self.guardian = Person(browser, site)
        self.open(re.search(r"/welcome/\S+", site.output)[0])
        self.page.locator("[name=email]").fill("operator@example.org")
        for field in self.page.locator("[type=password]").all():
            field.fill(_PASSWORD)
        self.press("Create the administrator")
        self.page.wait_for_url("**/admin/")

    def found(self, kind: str, name: str) -> str:
        """A verified organisation's id."""
        self.open(f"/organisations/new/?kind={kind}")
        self.page.locator("[name=name]").fill(name)
        if kind == "shelter":
            self.page.get_by_label("Address").fill("Canoas, Brazil")
        self.press("Create")
        self.page.wait_for_url(lambda url: "/new/" not in url)
        public_id = re.search(r"/(?:organisations|teams)/([^/]+)", self.page.url)[1]
        self.fetch("/organisations/verify/", {"organisation": public_id, "verify": name})
        return public_id
