"""Searches and the workers' memory during a large import: `python -m benchmarks.flood`.

It starts a site of its own. Idle searches are timed before and after, since a machine's speed
drifts.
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
IDLE_SEARCHES = 15
SECONDS_BETWEEN_SEARCHES = 4
PARTS = 5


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
    """Each crop has a frame and a public picture."""
    return sum(1 for _ in site.data_dir.glob("media/crops/*/*")) // 2


def print_tables(idle: list[float], busy: list[float], memory: list[list[float]], count: int):
    print("| A search | Searches | Median | 95th percentile |\n|---|---|---|---|")
    for name, seconds in (("Idle", idle), ("During the import", busy)):
        median, slow = np.percentile(seconds, [50, 95])
        print(f"| {name} | {len(seconds)} | {median:.2f} s | {slow:.2f} s |")
    print(f"\n| Median MB, up to photo | {' | '.join(WORKERS)} |\n|---|{'---|' * len(WORKERS)}")
    done, sizes = np.array(memory)[:, 0], np.array(memory)[:, 1:]
    parts = np.minimum(done * PARTS // count, PARTS - 1)
    for part in np.unique(parts):
        medians = " | ".join(f"{size:.0f}" for size in np.median(sizes[parts == part], axis=0))
        print(f"| {(part + 1) * count / PARTS:,.0f} | {medians} |")


@click.command()
@click.option("--photos", "count", default=1000, show_default=True)
def main(count: int) -> None:
    random = np.random.default_rng(0)
    photos = list(random.permutation(sorted(PETS.glob("*/*/*.jpg"))))
    sought = photos[:IDLE_SEARCHES]
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name) / "found", photos[IDLE_SEARCHES:], count)
        site = Site(Path(name) / "site", HOMEWARD_DETECTOR=DETR).start()
        try:
            site.search(sought[0])
            idle, busy, memory = [timed_search(site, photo) for photo in sought], [], []
            start = time.perf_counter()
            command = [*site.command, "import", f"{name}/found", "--kind", "found"]
            importing = subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL)
            for photo in cycle(sought):
                time.sleep(random.uniform(0.5, 1.5) * SECONDS_BETWEEN_SEARCHES)
                if importing.poll() is not None:
                    break
                busy.append(timed_search(site, photo))
                memory.append([pictures_made(site), *megabytes(site)])
            assert importing.returncode == 0 and pictures_made(site) == count
            print(f"{count:,} photos in {time.perf_counter() - start:.0f} s.\n")
            idle += [timed_search(site, photo) for photo in sought]
            print_tables(idle, busy, memory, count)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
