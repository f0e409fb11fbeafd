"""One group of a gallery's listings, and the FAISS index that finds the nearest among them."""

from collections.abc import Collection, Hashable
from itertools import count
from typing import Generic, Protocol, TypeVar

import faiss
import numpy as np
from numpy.typing import NDArray

from reid_engine.search.scoring import mean_photos
from reid_engine.values import Vectors

Key = TypeVar("Key", bound=Hashable)
_PRODUCT_FROM = 8


def prefer_products(dimensions: int) -> None:
    """For a few vectors or more, a matrix product is far quicker than FAISS's scan for each."""
    faiss.cvar.distance_compute_blas_threshold = _PRODUCT_FROM * dimensions


class Shelf(Protocol[Key]):
    def listing(self, number: int) -> tuple[Key, Vectors]:
        """Its key and its projected photos."""

    def discard(self, key: Key) -> None: ...

    def size(self, exclude: Collection[Key] = ()) -> int: ...

    def nearest(
        self, vectors: Vectors, most: int, exclude: Collection[Key], roughly: bool = False
    ) -> tuple[Vectors, NDArray[np.int64]]:
        """For each vector, the likeness and the numbers of its nearest listings, nearest first."""


class ExactShelf(Generic[Key]):
    def __init__(self, dimensions: int) -> None:
        prefer_products(dimensions)
        self._index = faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))
        self._numbers: dict[Key, int] = {}
        self._unused_numbers = count()
        self._listings: dict[int, tuple[Key, Vectors]] = {}

    def add(self, key: Key, photos: Vectors) -> None:
        number = next(self._unused_numbers)
        self._index.add_with_ids(mean_photos([photos]), np.array([number]))
        self._numbers[key] = number
        self._listings[number] = (key, photos)

    def listing(self, number: int) -> tuple[Key, Vectors]:
        return self._listings[number]

    def discard(self, key: Key) -> None:
        number = self._numbers.pop(key)
        del self._listings[number]
        self._index.remove_ids(faiss.IDSelectorRange(number, number + 1))

    def size(self, exclude: Collection[Key] = ()) -> int:
        return len(self._numbers) - len(self._numbers.keys() & exclude)

    def nearest(
        self, vectors: Vectors, most: int, exclude: Collection[Key], roughly: bool = False
    ) -> tuple[Vectors, NDArray[np.int64]]:
        # FAISS's own filter would give up the matrix product, which is many times quicker.
        excluded = [self._numbers[key] for key in self._numbers.keys() & exclude]
        wanted = min(most + len(excluded), len(self._numbers))
        likeness, numbers = self._index.search(vectors, wanted)
        order = np.isin(numbers, excluded).argsort(axis=1, stable=True)[:, : wanted - len(excluded)]
        return np.take_along_axis(likeness, order, 1), np.take_along_axis(numbers, order, 1)
