"""One folder of animals ranked against another, as the site would rank their reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from reid_engine.batches import why_unread
from reid_engine.embedding import Outcome, embed_files
from reid_engine.engine import Engine
from reid_engine.media.listing import list_animals
from reid_engine.search.gallery import Gallery, Hit
from reid_engine.search.head import Head
from reid_engine.values import Vectors


@dataclass(frozen=True)
class Ranking:
    # By the query's name, best first. A query none of whose files could be read is absent.
    hits: dict[str, list[Hit[str]]]
    # Why each of these was left out.
    bad_files: dict[Path, str]


def match_folders(engine: Engine, gallery: Path, queries: Path, top: int = 20) -> Ranking:
    """In both folders each photo or video, or each subfolder of them, is one animal."""
    listed, asked = list_animals(gallery), list_animals(queries)
    files = list(chain(*listed.values(), *asked.values()))
    outcomes = dict(zip(files, embed_files(engine, files), strict=True))
    listings = Gallery[str](Head.starting(engine.encoder_version))
    for name, vectors in _vectors(listed, outcomes).items():
        listings.put(name, vectors)
    # Each search is so small that several threads would mostly wait for each other.
    with threadpool_limits(1):
        hits = {name: listings.search(v, top) for name, v in _vectors(asked, outcomes).items()}
    return Ranking(
        hits=hits,
        bad_files={
            file: why_unread(outcome)
            for file, outcome in outcomes.items()
            if not isinstance(outcome, list)
        },
    )


def _vectors(
    animals: Mapping[str, Sequence[Path]], outcomes: Mapping[Path, Outcome]
) -> dict[str, Vectors]:
    vectors = {}
    for name, files in animals.items():
        read = [crops for file in files if isinstance(crops := outcomes[file], list)]
        if read:
            vectors[name] = np.stack([crop.vector for crop in chain(*read)])
    return vectors
