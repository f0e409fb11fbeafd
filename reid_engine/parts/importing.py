"""Boxes from other tools, in YOLO or COCO form, matched to a study's photos."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from reid_engine.confinement import Allowance, Overrun, confined
from reid_engine.parts.boxes import MOST_PER_PHOTO, BoxError
from reid_engine.parts.coco import read_coco
from reid_engine.parts.yolo_labels import names_classes, read_classes, read_yolo
from reid_engine.values import Detection
from reid_engine.zips import DAMAGE, Fault, ZipError, open_zip

FEWEST_PHOTOS = 5
MAX_BYTES = 100_000_000
TOO_LARGE = f"The box files are larger than {MAX_BYTES // 10**6} MB in all."

# Parsed, JSON and YAML can take hundreds of times their size. More is read in another process.
_HARMLESS_BYTES = 20_000
_MEGABYTES, _SECONDS = 200, 10
_LONGEST_NAME = 1000
# YOLO keeps photos and their boxes in twin folders with these names.
_TWIN_FOLDERS = ("images", "labels")


@dataclass(frozen=True)
class ImportedBoxes:
    # By the study's name for the photo. An empty list says that the photo shows no such part.
    boxes: dict[str, list[Detection]]
    # Names that fit none of the study's photos.
    unmatched: list[str]


def may_hold_boxes(name: str) -> bool:
    hidden = PurePosixPath(name).name.startswith(".")
    return not hidden and (name.lower().endswith((".json", ".txt")) or names_classes(name))


def read_boxes(files: Mapping[str, bytes | Path], photos: Collection[str]) -> ImportedBoxes:
    """`files` may be ZIPs of the others. Boxes are on the upright photo. Raises BoxError."""
    plain = dict(_unpacked(files))
    size = sum(len(name) + len(data) for name, data in plain.items())
    if size <= _HARMLESS_BYTES:
        return _read(plain, photos)
    allowance = Allowance("boxes", _MEGABYTES + 12 * size / 10**6, _SECONDS + size / 10**6)
    try:
        return confined(partial(_read, plain, list(photos)), allowance)
    except Overrun as error:
        raise BoxError("These files take far more time or memory to read than boxes do.") from error


def _read(files: Mapping[str, bytes], photos: Collection[str]) -> ImportedBoxes:
    classes, finder = read_classes(files), _PhotoFinder(photos)
    result = ImportedBoxes({}, [])

    def keep(name: str, photo: str, parts: list[Detection]) -> None:
        if len(parts) > MOST_PER_PHOTO:
            raise BoxError(f"{name} gives {photo} more than {MOST_PER_PHOTO} boxes.")
        earlier = result.boxes.setdefault(photo, parts)
        if earlier is not parts and earlier != parts:
            raise BoxError(f"{name} gives boxes for {photo}, which already has others.")

    for name, data in files.items():
        if name.lower().endswith(".json"):
            for shown, parts in read_coco(name, data):
                if photo := finder.find(shown):
                    keep(name, photo, parts)
                else:
                    result.unmatched.append(shown)
        elif not names_classes(name):
            if photo := finder.find(name):
                keep(name, photo, read_yolo(name, data, classes))
            else:
                result.unmatched.append(name)
    if result.unmatched and not result.boxes:
        raise BoxError(f"No photo in the study has a name such as {result.unmatched[0][:200]}.")
    if not any(result.boxes.values()):
        raise BoxError("There are no boxes here in YOLO (.txt) or COCO (.json) form.")
    return result


def _unpacked(files: Mapping[str, bytes | Path]) -> Iterator[tuple[str, bytes]]:
    room = MAX_BYTES
    for name, data in files.items():
        # A ZIP may hold gigabytes of photos too, so it stays on the disk.
        with data.open("rb") if isinstance(data, Path) else io.BytesIO(data) as file:
            if name.lower().endswith(".zip"):
                members = _members(name, file, room)
            else:
                members = {name: file.read(room + 1)} if may_hold_boxes(name) else {}
        room -= sum(map(len, members.values()))
        if room < 0:
            raise BoxError(TOO_LARGE)
        yield from members.items()


def _members(name: str, file: BinaryIO, room: int) -> dict[str, bytes]:
    try:
        with open_zip(file) as archive:
            wanted = [member for member in archive.infolist() if may_hold_boxes(member.filename)]
            if sum(member.file_size for member in wanted) <= room:
                # Read up to the stated size, since a false one must not unpack without end.
                return {
                    f"{name}/{member.filename}": archive.open(member).read(member.file_size)
                    for member in wanted
                }
    except DAMAGE as error:
        fault = error.fault if isinstance(error, ZipError) else Fault.DAMAGED
        raise BoxError(f"{name} {fault}.") from error
    raise BoxError(TOO_LARGE)


class _PhotoFinder:
    """By name without its suffix. Cameras repeat names, and then the nearest folders decide."""

    def __init__(self, photos: Collection[str]) -> None:
        self._by_stem: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for photo in photos:
            steps = _steps(photo)
            self._by_stem[steps[0]].append((steps, photo))

    def find(self, name: str) -> str | None:
        steps = _steps(name)
        fits = {
            photo: (sum(takewhile(bool, map(eq, steps, own))), _suffix(photo) == _suffix(name))
            for own, photo in self._by_stem.get(steps[0], [])
        }
        best = sorted(fits, key=fits.__getitem__, reverse=True)
        if len(best) > 1 and fits[best[0]] == fits[best[1]]:
            raise BoxError(f"{name} could mean {best[0]} or {best[1]}. Name its folder too.")
        return best[0] if best else None


def _steps(name: str) -> list[str]:
    """The file's stem, then each folder above it. macOS spells accents in its own way."""
    spelled = unicodedata.normalize("NFC", name.strip()[-_LONGEST_NAME:])
    path = PurePosixPath(spelled.replace("\\", "/").casefold())
    return [path.stem, *(step for step in path.parent.parts[::-1] if step not in _TWIN_FOLDERS)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.casefold()
