"""A shelf that is written once, with a compressed index in memory and its photos on the disk."""

import os
import weakref
from array import array
from collections.abc import Collection, Iterator
from math import isqrt
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from reid_engine.search.scoring import unit
from reid_engine.search.shelf import prefer_products
from reid_engine.values import Vectors

# Below this many listings an exact scan is about as quick.
COMPRESS_FROM = 20_000
# One bit a dimension finds candidates in the nearest cells, and one byte a dimension sorts them.
_FINDER, _SORTER = "RR,IVF{cells},RaBitQfs", "SQ8"
_TRAINING_PER_CELL = 40
# The share of the cells that a search opens, and the candidates that it sorts.
_PROBED, _SORTED = 0.06, 400
# In listings. That share of a group that is just large enough would miss 1 in 60.
_LEAST_PROBED = 10_000
# Crowding is a mean over many neighbours, which hardly moves when a few are missed.
_ROUGHLY = 0.15
_AT_ONCE = 8192


class Packer:
    """Takes listings in the order of their keys, and holds none of their photos in memory."""

    def __init__(self, folder: Path, dimensions: int) -> None:
        folder.mkdir()
        self._folder, self._dimensions = folder, dimensions
        self._photos = (folder / "photos").open("wb")
        self._keys, self._starts = array("q"), array("q", [0])

    def add(self, key: int, photos: Vectors) -> None:
        if self._keys and key <= self._keys[-1]:
            raise ValueError("Listings must come in the order of their keys.")
        self._photos.write(photos.tobytes())
        self._keys.append(key)
        self._starts.append(self._starts[-1] + len(photos))

    def finish(self) -> None:
        self._photos.close()
        if len(self._keys) < COMPRESS_FROM:
            index: faiss.Index = faiss.IndexFlatIP(self._dimensions)
            for means in self._means():
                index.add(means)
        else:
            index = self._compress()
        faiss.write_index(index, str(self._folder / "index"))
        np.savez(self._folder / "listings.npz", keys=self._keys, starts=self._starts)

    def _compress(self) -> faiss.Index:
        """The sorter's bytes go straight to the disk, as the old index is still in memory."""
        cells = isqrt(len(self._keys))
        finder, sorter = (
            faiss.index_factory(self._dimensions, kind, faiss.METRIC_INNER_PRODUCT)
            for kind in (_FINDER.format(cells=cells), _SORTER)
        )
        step = max(cells // _TRAINING_PER_CELL, 1)
        sample = np.concatenate([means[::step].copy() for means in self._means()])
        finder.train(sample)
        sorter.train(sample)
        del sample
        faiss.write_index(sorter, str(self._folder / "sorter"))
        with (self._folder / "bytes").open("wb") as file:
            for means in self._means():
                finder.add(means)
                sorter.sa_encode(means).tofile(file)
        return finder

    def _means(self) -> Iterator[Vectors]:
        with (self._folder / "photos").open("rb") as file:
            for first in range(0, len(self._keys), _AT_ONCE):
                starts = np.array(self._starts[first : first + _AT_ONCE + 1]) - self._starts[first]
                photos = np.fromfile(file, np.float32, starts[-1] * self._dimensions)
                yield unit(np.add.reduceat(photos.reshape(-1, self._dimensions), starts[:-1]))


def _read_index(folder: Path) -> faiss.Index:
    index = faiss.read_index(str(folder / "index"))
    if isinstance(index, faiss.IndexFlat):
        return index
    sorter: Any = faiss.read_index(str(folder / "sorter"))
    sorter.ntotal = index.ntotal
    sorter.codes.resize(index.ntotal * sorter.code_size)
    with (folder / "bytes").open("rb") as file:
        file.readinto(faiss.rev_swig_ptr(sorter.codes.data(), sorter.codes.size()).data)
    return faiss.IndexRefine(index, sorter)


class PackedShelf:
    """Listings can only leave it. It goes on working after its folder is deleted."""

    def __init__(self, folder: Path) -> None:
        self._index = _read_index(folder)
        prefer_products(self._index.d)
        with np.load(folder / "listings.npz") as stored:
            self._keys, self._starts = stored["keys"], stored["starts"]
        self._present = np.ones(len(self._keys), bool)
        self._size = len(self._keys)
        self._photos = os.open(folder / "photos", os.O_RDONLY)
        weakref.finalize(self, os.close, self._photos)

    def listing(self, number: int) -> tuple[int, Vectors]:
        start, end = self._starts[number : number + 2] * self._index.d * np.float32().nbytes
        photos = np.frombuffer(os.pread(self._photos, end - start, start), np.float32)
        return int(self._keys[number]), photos.reshape(-1, self._index.d)

    def discard(self, key: int) -> None:
        numbers = self._numbers([key])
        self._present[numbers] = False
        self._size -= len(numbers)

    def size(self, exclude: Collection[int] = ()) -> int:
        return self._size - len(self._numbers(exclude))

    def nearest(
        self, vectors: Vectors, most: int, exclude: Collection[int], roughly: bool = False
    ) -> tuple[Vectors, NDArray[np.int64]]:
        excluded, most = self._numbers(exclude), min(most, self.size(exclude))
        asked, effort = most + most // 4 + len(excluded), _ROUGHLY if roughly else 1.0
        # Each round looks twice as far, so the page is full however many listings have left.
        while True:
            asked = min(asked, len(self._keys))
            likeness, numbers = self._search(vectors, asked, effort)
            unwanted = (numbers < 0) | ~self._present[numbers] | np.isin(numbers, excluded)
            if (~unwanted).sum(axis=1).min() >= most:
                order = unwanted.argsort(axis=1, stable=True)[:, :most]
                return np.take_along_axis(likeness, order, 1), np.take_along_axis(numbers, order, 1)
            asked, effort = 2 * asked, 2 * effort

    def _numbers(self, keys: Collection[int]) -> NDArray[np.intp]:
        """Of those that are here."""
        wanted = np.array(list(set(keys)), np.int64)
        numbers = self._keys.searchsorted(wanted).clip(max=len(self._keys) - 1)
        return np.asarray(numbers[(self._keys[numbers] == wanted) & self._present[numbers]])

    def _search(
        self, vectors: Vectors, most: int, effort: float
    ) -> tuple[Vectors, NDArray[np.int64]]:
        if isinstance(self._index, faiss.IndexRefine):
            cells = faiss.extract_index_ivf(self._index)
            share = max(_PROBED * effort, _LEAST_PROBED / cells.ntotal if effort >= 1 else 0)
            cells.nprobe = min(int(cells.nlist * share) + 1, cells.nlist)
            self._index.k_factor = max(_SORTED * effort / most, 2)
        return self._index.search(vectors, most)
