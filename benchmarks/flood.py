"""Searches and the workers' memory during a large import: `python -m benchmarks.flood`.

It starts a site of its own, and takes most of an hour on two cores.
"""

import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import psutil
from PIL import Image

from benchmarks.photos import PETS
from reid_engine.models.detector_choice import DETR
from tests.harness.sites import Site

WORKERS = ("vision", "match", "transfer", "outbound")
SOUGHT = 20
SECONDS_BETWEEN_SEARCHES = 5
PHOTOS_A_ROW = 1000


def fill(folder: Path, photos: list[Path], count: int) -> None:
    """Each time round the photos are cut a little more, so that no two files are alike."""
    folder.mkdir()
    for number, photo in enumerate(islice(cycle(photos), count)):
        picture, cut = Image.open(photo).convert("RGB"), 3 * (number // len(photos))
        picture.crop((cut, cut, *picture.size)).save(folder / f"{number}.jpg", quality=90)


def timed_search(site: Site, photo: Path) -> float:
    start = time.perf_counter()
    site.search(photo)
    return time.perf_counter() - start


def megabytes(site: Site) -> list[float]:
    return [psutil.Process(site.pid(name)).memory_info().rss / 1e6 for name in WORKERS]


def pictures_made(site: Site) -> int:
    """Each crop has a frame and a public picture, and is finished before the next is begun."""
    return sum(1 for _ in site.data_dir.glob("media/crops/*/*")) // 2


def measure(site: Site, photo: Path) -> list[float]:
    return [timed_search(site, photo), *megabytes(site)]


def show(name: str, measured: list[list[float]]) -> None:
    (median, *memory), slow = np.median(measured, axis=0), np.percentile(measured, 95, axis=0)[0]
    sizes = " | ".join(f"{size:.0f}" for size in memory)
    print(f"| {name} | {len(measured)} | {median:.2f} s | {slow:.2f} s | {sizes} |", flush=True)


def flood(site: Site, folder: Path, sought: list[Path], count: int) -> None:
    print(f"| | Searches | Median | 95th percentile | MB: {' | '.join(WORKERS)} |")
    print("|---" * (4 + len(WORKERS)) + "|")
    site.search(sought[0])
    show("Before", [measure(site, photo) for photo in sought])
    command = [*site.command, "import", folder, "--kind", "found"]
    importing = subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL)
    random, photos = np.random.default_rng(0), cycle(sought)
    for end in [*range(PHOTOS_A_ROW, count, PHOTOS_A_ROW), count]:
        measured = []
        while pictures_made(site) < end:
            assert not importing.poll(), "The import has failed."
            measured.append(measure(site, next(photos)))
            time.sleep(random.uniform(0.5, 1.5) * SECONDS_BETWEEN_SEARCHES)
        show(f"Up to photo {end:,}", measured)
    assert importing.wait() == 0
    show("Afterwards", [measure(site, photo) for photo in sought])


@click.command()
@click.option("--photos", "count", default=5000, show_default=True)
def main(count: int) -> None:
    photos = list(np.random.default_rng(0).permutation(sorted(PETS.glob("*/*/*.jpg"))))
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name) / "found", photos[SOUGHT:], count)
        site = Site(Path(name) / "site", HOMEWARD_DETECTOR=DETR).start()
        try:
            flood(site, Path(name) / "found", photos[:SOUGHT], count)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
