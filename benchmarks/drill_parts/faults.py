"""What the drill does to its site."""

import os
import time
from contextlib import suppress

import psutil
import psycopg
import requests

from benchmarks.drill_parts.senders import PATIENCE_SECONDS, Senders
from tests.harness.sites import Site, wait_for
from webapp.services.addresses import database_url

# Long enough for the jobs that are under way to run into it.
OUTAGE_SECONDS = 3


def query(statement: str, *parameters) -> list[tuple]:
    with psycopg.connect(database_url(), autocommit=True) as database:
        return database.execute(statement, parameters).fetchall()


def is_healthy(site: Site) -> bool:
    with suppress(requests.RequestException):
        return requests.get(f"{site.url}/healthz", timeout=60).ok
    return False


def kill(site: Site, part: str, down_seconds: float = 0) -> None:
    """Returns once it has been started again."""
    process, supervisor = psutil.Process(site.pid(part)), psutil.Process(site.process.pid)
    supervisor.suspend()
    for victim in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    time.sleep(down_seconds)
    supervisor.resume()
    wait_for(lambda: site.pid(part) != process.pid)


def kill_during_a_job(site: Site, part: str, worker: str, down_seconds: float = 0) -> None:
    holding = "SELECT 1 FROM jobs_job WHERE starts_with(worker, %s)"
    with suppress(AssertionError):  # A short job may slip between all the looks.
        wait_for(lambda: query(holding, worker), seconds=5)
    kill(site, part, down_seconds)


def fill_disk(site: Site) -> None:
    """Postgres is also made to need a new log file, without which it stops."""
    filler = site.data_dir / "filler"
    with filler.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(1 << 20))
    with suppress(psycopg.OperationalError):
        query("SELECT pg_switch_wal()")
    time.sleep(OUTAGE_SECONDS)
    filler.unlink()


def send_deadly_file(site: Site, senders: Senders, photo: bytes) -> dict:
    """To an idle site. No real file is known to stop a worker, so the stored one becomes a pipe."""
    worker = psutil.Process(site.pid("vision"))
    worker.suspend()
    answer = senders.report_by_api("found", photo)
    [(name,)] = query("SELECT file FROM uploads_upload")
    (stored := site.data_dir / "media" / name).unlink()
    os.mkfifo(stored)
    worker.resume()
    return answer


def kill_its_readers(site: Site) -> None:
    """Each worker that is stuck on the pipe dies, until the site gives the file up."""
    reading = "SELECT attempts FROM jobs_job WHERE kind = 'read_upload' AND target = 1"
    killed_at = 0

    def is_given_up() -> bool:
        nonlocal killed_at
        before = query(reading)
        time.sleep(0.5)
        if before and before[0][0] > killed_at and query(reading) == before:
            killed_at = before[0][0]
            kill(site, "vision")
        return not before

    wait_for(is_given_up, PATIENCE_SECONDS)
