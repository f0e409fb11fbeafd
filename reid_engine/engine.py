"""The three models behind one object: detect, segment, embed."""

import copy
import dataclasses
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
from tqdm import tqdm

from reid_engine.config import EngineConfig
from reid_engine.media.fingerprint import fingerprint
from reid_engine.media.flaws import find_flaws
from reid_engine.models.detector import DETECTION_VERSION, detect
from reid_engine.models.detector_choice import choose_detector, recorded_detector
from reid_engine.models.model import Model, Runtime
from reid_engine.models.segmenter import segment
from reid_engine.models.session import Task
from reid_engine.models.views import VIEWS_VERSION, embed_views
from reid_engine.values import WHOLE_PICTURE, Box, Crop, Mask, Pixels, Scene

# Each conversion holds about 2 GB.
_CONVERSIONS_AT_ONCE = 2


class Engine:
    """Each model loads when first used and then stays. Create the engine after any fork."""

    def __init__(self, config: EngineConfig | None = None) -> None:
        self.config = config or EngineConfig.from_env()
        self.runtime = Runtime(self.config)
        self.detector = self._chosen_detector()
        self.segmenter = Model(Task.SEGMENTER, self.config.segmenter, self.runtime)
        self.encoder = Model(Task.ENCODER, self.config.encoder, self.runtime)

    def prepare(self) -> None:
        """Choose the detector and fetch every model. From the second time it needs no network."""
        if self.config.detector == "auto":
            choose_detector()
            self.detector = self._chosen_detector()
        self.fetch(self.encoder, self.detector, self.segmenter)

    def fetch(self, *models: Model) -> None:
        """Download and convert these side by side, not one by one as each is first used."""
        with ThreadPoolExecutor(min(_CONVERSIONS_AT_ONCE, self.runtime.threads)) as pool:
            fetched = pool.map(Model.fetch, models)
            list(tqdm(fetched, "Models", len(models), unit="model", delay=1))

    def warm_up(self) -> None:
        """Load the models now, so that the first person to search does not wait for it."""
        blank = np.zeros((64, 64, 3), np.uint8)
        self.detect([blank], second_look=False)
        self.embed([(blank, WHOLE_PICTURE)])
        self.segment([(blank, WHOLE_PICTURE)])

    def description(self) -> dict[str, str]:
        models = (self.detector, self.segmenter, self.encoder)
        # Only a local file's name: the status page need not show the server's folders.
        names = {
            str(model.task): model.source.rpartition("/")[2] or model.source for model in models
        }
        return names | {"runtime": str(self.runtime)}

    @property
    def detector_version(self) -> str:
        return f"{self.detector.version}/{DETECTION_VERSION}"

    @property
    def encoder_version(self) -> str:
        """Vectors can be compared if and only if this is equal."""
        return f"{self.encoder.version}/{VIEWS_VERSION}"

    def with_encoder(self, name: str) -> Self:
        other = copy.copy(self)
        other.config = dataclasses.replace(self.config, encoder=name)
        if name != self.config.encoder:
            other.encoder = Model(Task.ENCODER, name, self.runtime)
        return other

    def detect(self, pictures: Sequence[Pixels], *, second_look: bool = True) -> list[Scene]:
        """The second look, at three times the cost, is for pictures with no clear animal."""
        return detect(self.detector, pictures, second_look=second_look) if pictures else []

    def segment(self, animals: Sequence[tuple[Pixels, Box]]) -> list[Mask]:
        return segment(self.segmenter, animals) if animals else []

    def embed(self, animals: Sequence[tuple[Pixels, Box]]) -> list[Crop]:
        vectors = embed_views(self.encoder, animals) if animals else []
        return [
            Crop(box, vector, fingerprint(pixels, box), find_flaws(pixels, box))
            for (pixels, box), vector in zip(animals, vectors, strict=True)
        ]

    def _chosen_detector(self) -> Model:
        wanted = self.config.detector
        return Model(
            Task.DETECTOR, recorded_detector() if wanted == "auto" else wanted, self.runtime
        )
