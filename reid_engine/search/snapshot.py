"""A whole gallery in a folder, from which a large one starts in seconds."""

import json
import zlib
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from reid_engine.search.gallery import Gallery
from reid_engine.search.head import Head
from reid_engine.search.packed import PackedShelf, Packer
from reid_engine.search.shelf import Shelf
from reid_engine.values import Vectors

# A group is a tuple of whatever JSON keeps as it is.
Listing = tuple[int, Vectors, tuple[str | int | None, ...]]
_MANIFEST = "manifest.json"
_PROJECTED_AT_ONCE = 1000


class DamagedSnapshotError(Exception):
    pass


def write_snapshot(folder: Path, head: Head, listings: Iterable[Listing]) -> None:
    """Takes what `Gallery.put` does, in the order of the keys. The folder must be new."""
    folder.mkdir(parents=True)
    packers: dict[Hashable, Packer] = {}
    for key, photos, group in _projected(head, iter(listings)):
        if group not in packers:
            packers[group] = Packer(folder / str(len(packers)), photos.shape[1])
        packers[group].add(key, photos)
    for packer in packers.values():
        packer.finish()
    groups = json.dumps(list(packers))
    manifest = {"groups": groups, "checksum": _checksum(folder, groups)}
    (folder / _MANIFEST).write_text(json.dumps(manifest))


def read_snapshot(folder: Path, head: Head, is_new: bool = False) -> Gallery[int]:
    """With the head that it was written with. Raises DamagedSnapshotError, also if it is gone.

    One that `is_new`, written a moment ago, is spared its checksum, which takes seconds.
    """
    try:
        manifest = json.loads((folder / _MANIFEST).read_text())
        if not is_new and manifest["checksum"] != _checksum(folder, manifest["groups"]):
            raise ValueError("Its files have changed.")
        shelves: dict[Hashable, Shelf[int]] = {
            tuple(group): PackedShelf(folder / str(number))
            for number, group in enumerate(json.loads(manifest["groups"]))
        }
    # FAISS raises the last for an index that another version wrote.
    except (OSError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise DamagedSnapshotError(f"{folder} cannot be used: {error}") from error
    return Gallery(head, shelves)


def _projected(head: Head, listings: Iterator[Listing]) -> Iterator[Listing]:
    """Many in one matrix product, which is far quicker than one by one."""
    while some := list(islice(listings, _PROJECTED_AT_ONCE)):
        keys, vectors, groups = zip(*some, strict=True)
        ends = np.cumsum([len(own) for own in vectors])
        photos = np.split(head.project(np.concatenate(vectors)), ends[:-1])
        yield from zip(keys, photos, groups, strict=True)


def _checksum(folder: Path, groups: str) -> int:
    checksum = zlib.crc32(groups.encode())
    for path in sorted(folder.glob("*/*")):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
    return checksum
