"""Any number of made-up embeddings, spread and clustered like those of the shared pets.

Each lies between two real photos' vectors, as a mongrel does between breeds, and is blended with a
draw from the Gaussian of them all. The blend is set so that a sample as large as the real one
has the same likeness between nearest neighbours as different real animals have.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import brentq
from sklearn.covariance import ledoit_wolf

from benchmarks.photos import PETS
from reid_engine.embedding import embed_files
from reid_engine.engine import Engine
from reid_engine.evaluation.labelled import read_labelled
from reid_engine.search.head import Head
from reid_engine.search.scoring import unit
from reid_engine.values import Vectors

AT_ONCE = 10_000


def nearest_likeness(vectors: Vectors) -> float:
    return float(np.sort(vectors @ vectors.T, axis=1)[:, -2].mean())


class Population:
    """Of dogs, so that all land on one shelf, which is the hard case."""

    def __init__(self, folder: Path = PETS / "dog", projected: bool = True) -> None:
        """Unless `projected`, they are as the encoder gives them and as Postgres holds them."""
        engine, animals = Engine(), read_labelled(folder)
        crops = embed_files(engine, [photo for animal in animals for photo in animal.photos])
        self.version = engine.encoder_version
        head = Head.starting(self.version) if projected else Head(self.version)
        self.real = head.project(np.stack([found[0].vector for found in crops]))
        firsts = np.cumsum([0] + [len(animal.photos) for animal in animals])[:-1]
        self.centre = self.real.mean(axis=0)
        self.spread = np.linalg.cholesky(ledoit_wolf(self.real)[0]).T.astype(np.float32)
        self.real_likeness = nearest_likeness(self.real[firsts])

        def excess(blend: float) -> float:
            random = np.random.default_rng(0)
            samples = [self._draw(random, len(animals), blend) for _ in range(10)]
            return float(np.mean([*map(nearest_likeness, samples)])) - self.real_likeness

        self.blend = brentq(excess, 0, 1, xtol=0.005)

    def batches(self, count: int, seed: int) -> Iterator[Vectors]:
        random = np.random.default_rng(seed)
        for done in range(0, count, AT_ONCE):
            yield self._draw(random, min(AT_ONCE, count - done), self.blend)

    def _draw(self, random: np.random.Generator, count: int, blend: float) -> Vectors:
        one, other = random.choice(self.real, (2, count)) - self.centre
        angle = random.random((count, 1), np.float32) * np.pi / 2
        looks = np.cos(angle) * one + np.sin(angle) * other
        noise = random.standard_normal(looks.shape, np.float32) @ self.spread
        return unit(
            self.centre + np.float32(blend) * looks + np.float32(1 - blend**2) ** 0.5 * noise
        )
