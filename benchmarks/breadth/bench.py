"""What the rows share. Each part starts when a row first needs it."""

import os
import re
import shutil
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import requests
from playwright.sync_api import sync_playwright

import tests.harness.environment  # noqa: F401 (keeps away from the user's own site)
from benchmarks.breadth.browsing import Operator
from benchmarks.breadth.inputs import Inputs
from benchmarks.breadth.partner import Partner
from reid_engine.engine import Engine
from tests.harness.browsers import launch
from tests.harness.sites import Site, wait_for

_METRICS_TOKEN = "breadth"
_GALLERY = 10


class Bench:
    def __init__(self) -> None:
        self._stack = ExitStack()
        self._root = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self.inputs = Inputs(self.new_folder)
        self._site = Site(
            self.new_folder(),
            HOMEWARD_TRUSTED_HOSTS="localhost",
            HOMEWARD_METRICS_TOKEN=_METRICS_TOKEN,
        )

    def close(self) -> None:
        self._stack.close()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._root))

    def new_name(self) -> str:
        """For an organisation. One that has had a file or a row before would skip it."""
        return f"Shelter {self.new_folder().name}"

    def run(self, *arguments: object, data_dir: Path | None = None) -> str:
        """A command that needs no site, with an empty cache unless a folder holds one."""
        return Site(data_dir or self.new_folder()).run(*arguments).stdout

    def engine(self, data_dir: Path | None = None) -> Engine:
        """With its models loaded, and an empty cache unless a folder holds one."""
        os.environ["HOMEWARD_DATA_DIR"] = str(data_dir or self.new_folder())
        return self._engine

    @cached_property
    def _engine(self) -> Engine:
        engine = Engine()
        engine.warm_up()
        return engine

    @cached_property
    def empty_site(self) -> Site:
        self._stack.callback(lambda: self._site.process and self._site.stop())
        return self._site.start()

    @cached_property
    def site(self) -> Site:
        """With found animals for a search to find."""
        found = self.new_folder()
        for photo in self.inputs.first_photos(_GALLERY):
            shutil.copy(photo, found / f"{photo.parent.name}.jpg")
        self.empty_site.run("import", found, "--kind", "found", "--place", "Canoas, Brazil")
        return self.empty_site

    def new_partner(self) -> Partner:
        return Partner(self.site.url, self.site.run("create-key", self.new_name()).stdout.strip())

    @cached_property
    def partner(self) -> Partner:
        return self.new_partner()

    @cached_property
    def operator(self) -> Operator:
        browser = launch(self._stack.enter_context(sync_playwright()).chromium)
        return Operator(browser, self.site)

    def wait_until_idle(self) -> None:
        """So that no row pays for what the one before left to the workers."""
        if "empty_site" in vars(self):
            wait_for(self._is_idle, 120)

    def _is_idle(self) -> bool:
        headers = {"Authorization": f"Bearer {_METRICS_TOKEN}"}
        metrics = requests.get(f"{self._site.url}/metrics", headers=headers, timeout=60).text
        queues = re.findall(r"^homeward_queue_jobs\S* (\S+)$", metrics, re.MULTILINE)
        return set(map(float, queues)) == {0}
