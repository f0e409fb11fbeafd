"""The small learned part of matching: a projection of the encoder's vectors, and a calibration."""

import io
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from reid_engine.search.calibration import Calibration
from reid_engine.search.scoring import unit
from reid_engine.values import Vectors
from reid_engine.zips import open_zip

STARTING_HEAD = Path(__file__).with_name("starting_head.npz")
# Variance added to every direction, in multiples of the mean, since few animals teach only the
# strongest directions. Anything from 1 to 4 ranks about as well.
_SHRINKAGE = 2.0


@dataclass(frozen=True, eq=False)
class Head:
    """Whitens by within-animal scatter. With only an encoder version, it is plain cosine."""

    encoder_version: str
    centre: Vectors = field(default_factory=lambda: np.zeros(0, np.float32))
    # (directions, dimensions): what changes between photos of one animal, such as pose and light.
    # The rows are orthogonal, and each is as long as the standard deviation along it.
    changes: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    # The photos behind `changes`, less one for each animal. It weighs them against new ones.
    examples: int = 0
    calibration: Calibration = field(default_factory=Calibration)
    # Marks of the sources and files that it has seen, so that it is never scored on them.
    fitted_on: frozenset[str] = frozenset()

    @classmethod
    def starting(cls, encoder_version: str) -> "Head":
        """The head that ships with Homeward, or plain cosine if that is for another encoder."""
        shipped = cls.from_bytes(STARTING_HEAD.read_bytes())
        return shipped if shipped.encoder_version == encoder_version else cls(encoder_version)

    def project(self, vectors: Vectors) -> Vectors:
        """Unit vectors whose dot product says how alike two animals are."""
        vectors = unit(np.asarray(vectors, np.float32))
        if not self.examples:
            return vectors
        vectors = vectors - self.centre
        changed: Vectors = (vectors @ self.changes.T * self._damping) @ self.changes
        return unit(vectors - changed)

    @cached_property
    def _damping(self) -> Vectors:
        variances = np.square(self.changes).sum(axis=1).clip(1e-12)
        floor = _SHRINKAGE * variances.sum() / len(self.centre)
        return np.asarray((1 - np.sqrt(floor / (floor + variances))) / variances)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(
            file,
            encoder_version=self.encoder_version,
            centre=self.centre,
            changes=self.changes,
            examples=self.examples,
            calibration=self.calibration,
            fitted_on=sorted(self.fitted_on),
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Head":
        """Raises ValueError for anything that `to_bytes` did not write."""
        try:
            with open_zip(io.BytesIO(data)), np.load(io.BytesIO(data)) as saved:
                return cls(
                    str(saved["encoder_version"]),
                    saved["centre"],
                    saved["changes"],
                    int(saved["examples"]),
                    Calibration(*saved["calibration"].tolist()),
                    frozenset(saved["fitted_on"].tolist()),
                )
        except Exception as error:  # NumPy, zipfile and zlib share no base.
            raise ValueError("This is not a head as `homeward fit` writes it.") from error
