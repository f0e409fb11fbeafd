"""The shared data, in the sizes and shapes that the rows need."""

import csv
import shutil
from collections.abc import Callable
from functools import cached_property
from itertools import chain, cycle, islice
from pathlib import Path

import av
import numpy as np
from openpyxl import Workbook
from PIL import Image

from reid_engine.evaluation.labelled import Animal, read_labelled

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
CLIP_SECONDS = 5
_CAMERA_PIXELS = 12_000_000


class Inputs:
    """A larger input begins with the smaller one, and no photo comes twice in it."""

    def __init__(self, new_folder: Callable[[], Path]) -> None:
        self._new_folder = new_folder
        self._camera_roll = new_folder()

    @cached_property
    def _animals(self) -> list[Animal]:
        # A dog and a cat can have one name, and would then share a folder.
        animals = list({animal.name: animal for animal in read_labelled(DATA / "pets")}.values())
        return [animals[place] for place in np.random.default_rng(0).permutation(len(animals))]

    def first_photos(self, count: int) -> list[Path]:
        return [animal.photos[0] for animal in self._animals[:count]]

    def second_photos(self, count: int) -> list[Path]:
        """Of the same animals."""
        return [animal.photos[1] for animal in self._animals[:count]]

    def pairs(self, count: int) -> list[Path]:
        """So many photos, two of each animal."""
        return list(chain(*(animal.photos[:2] for animal in self._animals[: count // 2])))

    def folder(self, photos: list[Path]) -> Path:
        """ANIMAL/photos."""
        folder = self._new_folder()
        for photo in photos:
            (folder / photo.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(photo, folder / photo.parent.name / photo.name)
        return folder

    def from_a_camera(self, count: int) -> list[Path]:
        """Enlarged, with a sensor's grain, so that each file is as heavy as a phone's."""
        paths = {p: self._camera_roll / f"{p.parent.name}.jpg" for p in self.second_photos(count)}
        for photo, path in paths.items():
            if not path.exists():
                _enlarged(Image.open(photo).convert("RGB")).save(path, quality=92)
        return list(paths.values())

    def clip(self, seconds: int) -> Path:
        """A kitten's clip, over and over."""
        path = self._new_folder() / "clip.mp4"
        with av.open(DATA / "videos" / "one-kitten.mp4") as source, av.open(path, "w") as copy:
            original = source.streams.video[0]
            stream = copy.add_stream_from_template(original)
            for repeat in range(seconds // CLIP_SECONDS):
                source.seek(0)
                for packet in source.demux(original):
                    if packet.size:
                        packet.pts += repeat * original.duration
                        packet.dts += repeat * original.duration
                        packet.stream = stream
                        copy.mux(packet)
        return path

    def boxes(self, count: int) -> Path:
        path = self._new_folder() / "boxes.csv"
        with (DATA / "tracks" / "pigeons-square.csv").open() as table:
            path.write_text("".join(islice(table, 1 + count)))
        return path

    def table(self, count: int, suffix: str = "csv") -> Path:
        """Long Beach's export, over and over, with a new id in each row."""
        with (DATA / "shelter-exports" / "long_beach_2023.csv").open(encoding="utf-8-sig") as file:
            header, *real = csv.reader(file)
        numbered = zip(range(count), cycle(real))
        rows = [header, *([f"A{number:06}", *row[1:]] for number, row in numbered)]
        path = self._new_folder() / f"animals.{suffix}"
        if suffix == "csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        else:
            book = Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return path


def _enlarged(small: Image.Image) -> Image.Image:
    scale = (_CAMERA_PIXELS / (small.width * small.height)) ** 0.5
    large = np.asarray(small.resize((round(small.width * scale), round(small.height * scale))))
    grain = np.random.default_rng(0).integers(-6, 7, (*large.shape[:2], 1), np.int16)
    return Image.fromarray((large + grain).clip(0, 255).astype(np.uint8))
