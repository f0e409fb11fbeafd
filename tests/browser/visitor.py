"""A person in a real browser, and the checks that every page must pass."""

import io
import os
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from PIL import Image
from playwright.sync_api import expect

from tests.webapp.factories import pixels

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
SCREENSHOTS = Path(__file__).resolve().parents[2] / "test-results"
WCAG_22_AA = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
    "resultTypes": ["violations"],
}
# What passed is far more, and slow to hand over.
FIND_BARRIERS = "options => axe.run(options).then(({violations}) => ({violations}))"


def as_file(picture, name="photo.jpg", **options):
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=95, **options)
    return {"name": name, "mimeType": "image/jpeg", "buffer": content.getvalue()}


def pattern(seed, size=(640, 480), name="pattern.jpg", **options):
    """A picture with no animal in it."""
    return as_file(Image.fromarray(pixels(seed)).resize(size), name, **options)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_blocked_content)

    def _note_blocked_content(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def choose(self, *files):
        self.page.wait_for_load_state()
        self.page.locator("[name=photo]").set_input_files(files)

    def press(self, name):
        button, link = (self.page.get_by_role(role, name=name) for role in ("button", "link"))
        button.or_(link).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def hears(self, text):
        """Without the wait for the page's next look at the conversation."""
        self.page.clock.fast_forward(10_000)
        self.sees(text)

    def settles_on(self, heading):
        """That page is there, and the workers are done with it."""
        expect(self.page.get_by_role("heading", name=heading, level=1)).to_be_visible()
        expect(self.page.locator("[hx-get]")).to_have_count(0)
        self.page.wait_for_load_state()

    def inspect(self, name):
        """No barrier that axe knows, nothing wider than the screen, and a picture to look at."""
        width = self.page.viewport_size["width"]
        # Every card, not only those near the screen.
        self.page.locator(".tile").evaluate_all(
            "tiles => tiles.forEach(tile => tile.style.contentVisibility = 'visible')"
        )
        if "CI" not in os.environ:
            self.page.screenshot(path=SCREENSHOTS / f"{name}-{width}.png", full_page=True)
        self.page.evaluate(AXE_SCRIPT)
        found = AxeResults(self.page.evaluate(FIND_BARRIERS, WCAG_22_AA))
        assert not found.violations_count, found.generate_report()
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width

    def publish(self, place):
        """From the details form to the report's own page. Returns the private link."""
        self.page.get_by_label("Where?").fill(place)
        self.press("Continue")
        self.press("Publish the report")
        link = self.page.get_by_label("Keep this private link").input_value()
        self.press("See your matches")
        return link
