"""A real match worker, on a site with a million listed photos. It needs 15 GB of disk.

Run from the checkout: python -m benchmarks.scale_worker [--vectors N] [--data-dir FOLDER]
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import click
import numpy as np
import psutil
from django.conf import settings
from django.core.management import call_command

from benchmarks.scale_pages import PHOTO
from benchmarks.scale_parts.site import data_dir_option, running
from benchmarks.scale_parts.vectors import Population
from reid_engine.folders import data_dir
from reid_engine.values import Vectors
from webapp.services.addresses import broker_url, database_url
from webapp.services.process import PYTHON, ready_file

SEARCHES, NEW_REPORTS, WITHOUT_SNAPSHOT = 20, 10, 5


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


@contextmanager
def part(name: str) -> Iterator[psutil.Process]:
    shared = {"DATABASE_URL": database_url(), "BROKER_URL": broker_url()}
    env = os.environ | shared | {"HOMEWARD_SECRET_KEY": settings.SECRET_KEY}
    ready_file(name).unlink(missing_ok=True)
    process = psutil.Popen([*PYTHON, "-m", "webapp.cli", "run", name], env=env)
    try:
        while not ready_file(name).exists():
            assert process.poll() is None, f"{name} did not start."
            time.sleep(0.02)
        yield process
    finally:
        for member in family(process):
            member.kill()
        process.wait()


@contextmanager
def match_worker(title: str) -> Iterator[psutil.Process]:
    """Its memory is that of its own process and of the one that writes a snapshot, together."""
    start, peak = time.perf_counter(), [0]

    def watch() -> None:
        while worker.is_running():
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(one.memory_info().rss for one in family(worker)))
            time.sleep(0.05)

    with part("match") as worker:
        print(f"\n{title}\nIt starts in {time.perf_counter() - start:.1f} s.")
        Thread(target=watch, daemon=True).start()
        yield worker
    print(f"It held at most {peak[0] / 1e9:.2f} GB.", flush=True)


def show(name: str, seconds: list[float]) -> None:
    typical, longest = np.median(seconds), max(seconds)
    print(f"{name}: {typical:.2f} s, and at most {longest:.2f} s in {len(seconds)}.", flush=True)


def from_a_snapshot(queries: Vectors, new: Iterator[Vectors]) -> list[list[int]]:
    from benchmarks.scale_parts.probing import search, seconds_until_found

    with match_worker("From a snapshot"):
        found, seconds = zip(*map(search, queries), strict=True)
        show("A search of every kind and species", list(seconds))
        narrow = [search(query, kind="lost", species="dog")[1] for query in queries]
        show("A search for a lost dog", narrow)
        show("A new report is found", [seconds_until_found(next(new)) for _ in range(NEW_REPORTS)])
    return list(found)


def renewing(new: Iterator[Vectors]) -> None:
    from benchmarks.scale_parts.probing import seconds_until_found

    (position,) = (data_dir() / "index").glob("*-*/position")
    os.utime(position, (0, 0))
    with match_worker("While it writes a new snapshot and takes it up") as worker:
        start, seconds = time.perf_counter(), [seconds_until_found(next(new))]
        while not position.exists() or not position.stat().st_mtime:
            time.sleep(0.1)
            if time.perf_counter() - start > 10 * len(seconds):
                seconds.append(seconds_until_found(next(new)))
        print(f"The snapshot is written in {time.perf_counter() - start:.0f} s.")
        # With little pause, so that one of them meets the change.
        while worker.children():
            seconds.append(seconds_until_found(next(new)))
            time.sleep(0.2)
        seconds.append(seconds_until_found(next(new)))
        show("A new report is found", seconds)


def without_a_snapshot(queries: Vectors, usual: list[list[int]], new: Iterator[Vectors]) -> None:
    from benchmarks.scale_parts.probing import search, seconds_until_found

    (folder,) = (data_dir() / "index").glob("*-*")
    aside = folder.rename(data_dir() / "aside")
    try:
        with match_worker("With no snapshot, while pgvector answers"):
            found, seconds = zip(*map(search, queries), strict=True)
            show("A search of every kind and species", list(seconds))
            same = np.mean([np.isin(*pair).mean() for pair in zip(usual, found, strict=False)])
            print(f"It gives {same:.2f} of the index's first 20.")
            show("A new report is found", [seconds_until_found(next(new))])
    finally:
        aside.rename(folder)


def fill(count: int, population: Population) -> None:
    from benchmarks.scale_parts import filling, probing
    from webapp.matching import matchers
    from webapp.reports.models import Report
    from webapp.uploads.models import Embedding

    call_command("migrate", verbosity=0)
    if not Report.objects.exists():
        filling.fill(count * 21 // 20, PHOTO, population.version, all_listed=True)
    if not Embedding.objects.exists():
        probing.store_vectors(population)
    if not any((data_dir() / "index").glob("*-*")):
        subprocess.run([*PYTHON, "-m", "tasks.packing", str(matchers.live().pk)], check=True)


@click.command()
@click.option("--vectors", "count", default=1_000_000, show_default=True)
@data_dir_option
def main(count: int, data_dir: Path | None) -> None:
    # Before the data folder changes, since the real photos' vectors are cached in the usual one.
    population = Population(projected=False)
    queries = next(population.batches(SEARCHES, seed=1))
    new = iter(next(population.batches(1000, seed=time.time_ns())))
    with running(data_dir):
        fill(count, population)
        with part("scheduler"):
            usual = from_a_snapshot(queries, new)
            without_a_snapshot(queries[:WITHOUT_SNAPSHOT], usual, new)
            renewing(new)


if __name__ == "__main__":
    main()
