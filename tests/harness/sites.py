"""A real `homeward up`, driven from outside as its user would."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import psutil
import psycopg
import pytest
import requests

from webapp.services.addresses import database_url

HOMEWARD = (str(Path(sys.executable).with_name("homeward")),)
# The first start on a machine downloads and converts the models.
START_SECONDS = 900


def wait_for(condition, seconds=60):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Site:
    def __init__(self, data_dir, command=HOMEWARD, **environment):
        self.data_dir = data_dir
        self.command = command
        self.environment = {**os.environ, "HOMEWARD_DATA_DIR": str(data_dir), **environment}
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        """What the latest `homeward up` has printed."""
        return os.pread(self._output.fileno(), 10_000_000, 0).decode(errors="replace")

    def start(self):
        """Return once the site is ready. A restart keeps the port."""
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*self.command, "up", "--port", str(self.port)],
            env=self.environment,
            stdout=self._output,
            stderr=subprocess.STDOUT,
        )
        self.port = int(wait_for(self._announced_port, START_SECONDS))
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def run(self, *arguments, check=True):
        """Run a `homeward` command on this site's data folder."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=START_SECONDS,
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def search(self, photo):
        """The `external_id` of each match that the API gives, best first."""
        files = {"photo": (photo.name, photo.read_bytes())}
        answer = requests.post(f"{self.url}/api/v1/search/", files=files, timeout=300)
        assert answer.status_code == 200, answer.text
        return [match["external_id"] for match in answer.json()["matches"]]

    def sql(self, statement):
        with mock.patch.dict(os.environ, self.environment):
            url = database_url()
        with psycopg.connect(url) as database:
            database.execute(statement)

    def pid(self, child):
        """Of a child such as "web", "vision" or "postgres"."""
        return int(wait_for((self.data_dir / "run" / f"{child}.pid").read_text))

    def log(self, child):
        return (self.data_dir / "logs" / f"{child}.log").read_text()

    def _announced_port(self):
        if self.process.poll() is not None:
            pytest.fail(f"homeward up ended:\n{self.output}", pytrace=False)
        ready = re.search(r"is ready at https?://[\w.]+:(\d+)", self.output)
        return ready and ready[1]
