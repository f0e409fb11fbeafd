"""Ten times the searches that a site can serve: `python -m benchmarks.overload`.

It starts a site of its own. Searches arrive at random moments, whether or not the earlier ones
have been answered, while a visitor keeps opening pages.
"""

import shutil
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import requests

from benchmarks.photos import PETS
from reid_engine.models.detector_choice import DETR
from tests.harness.sites import Site

TIMES_THE_LOAD = 10
LISTED = 30
PAGES = ("/", "/reports/")
OUTCOMES = {200: "served", 503: "refused"}


def timed(method: str, url: str, **options) -> tuple[str, float]:
    start = time.perf_counter()
    try:
        status = requests.request(method, url, timeout=60, **options).status_code
        outcome = OUTCOMES.get(status, f"failed with {status}")
    except requests.RequestException as error:
        outcome = f"failed with {type(error).__name__}"
    return outcome, time.perf_counter() - start


def search(site: Site, photo: Path) -> tuple[str, float]:
    return timed("POST", f"{site.url}/api/v1/search/", files={"photo": photo.read_bytes()})


def browse(site: Site, seconds: float) -> list[tuple[str, float]]:
    end, pages, answers = time.monotonic() + seconds, cycle(PAGES), []
    while time.monotonic() < end:
        answers.append(timed("GET", site.url + next(pages)))
        time.sleep(0.25)
    return answers


def show(name: str, answers: list[tuple[str, float]]) -> None:
    by_outcome = defaultdict(list)
    for outcome, seconds in answers:
        by_outcome[outcome].append(seconds)
    for outcome, seconds in sorted(by_outcome.items()):
        median, slow = np.percentile(seconds, [50, 95])
        print(f"| {name}, {outcome} | {len(seconds)} | {median:.2f} s | {slow:.2f} s |", flush=True)


def overload(site: Site, photos: list[Path], seconds: int) -> None:
    print("| | Requests | Median | 95th percentile |\n|---|---|---|---|")
    show("Idle: search", [search(site, photo) for photo in photos[:10]])
    show("Idle: page", browse(site, 5))
    with ThreadPoolExecutor(8) as pool:
        start = time.monotonic()
        answers = list(pool.map(lambda photo: search(site, photo), photos))
        capacity = len(answers) / (time.monotonic() - start)
    rate = TIMES_THE_LOAD * capacity
    moments = np.sort(np.random.default_rng(0).uniform(0, seconds, round(rate * seconds)))
    with ThreadPoolExecutor(1000) as pool:
        start, pages, searches = time.monotonic(), pool.submit(browse, site, seconds), []
        for moment, photo in zip(moments, cycle(photos)):
            time.sleep(max(0, start + moment - time.monotonic()))
            searches.append(pool.submit(search, site, photo))
    draining = time.monotonic() - start - seconds
    show("Overloaded: search", [answer.result() for answer in searches])
    show("Overloaded: page", pages.result())
    show("Afterwards: search", [search(site, photo) for photo in photos[:10]])
    print(
        f"\nIt can serve {capacity:.1f} searches a second, and was sent {rate:.0f} for {seconds} s."
        f" The last was answered {draining:.0f} s later."
    )


@click.command()
@click.option("--seconds", default=60, show_default=True)
def main(seconds: int) -> None:
    photos = list(np.random.default_rng(0).permutation(sorted(PETS.glob("*/*/*.jpg"))))
    with tempfile.TemporaryDirectory() as name:
        (found := Path(name) / "found").mkdir()
        for number, photo in enumerate(photos[:LISTED]):
            shutil.copy(photo, found / f"{number}.jpg")
        site = Site(Path(name) / "site", HOMEWARD_DETECTOR=DETR).start()
        try:
            site.run("import", found, "--kind", "found")
            overload(site, photos[LISTED : LISTED + 48], seconds)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
