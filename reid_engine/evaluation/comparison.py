"""Measures each encoder on each view of a labelled folder, species by species."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from reid_engine.engine import Engine
from reid_engine.evaluation.held_out import heads_without_sources, search_by_source
from reid_engine.evaluation.labelled import Animal
from reid_engine.evaluation.measures import measure
from reid_engine.evaluation.protocol import run_protocol
from reid_engine.evaluation.provenance import seen_sources
from reid_engine.evaluation.report import Report, Result
from reid_engine.evaluation.views import View, embed_photos, embed_view
from reid_engine.search.head import Head
from reid_engine.values import Vectors


class NothingToScore(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "there is nothing to score. Sort the photos as SPECIES/ANIMAL/photos or ANIMAL/photos, "
            "with at least two animals of a species, and two readable photos of one of them"
        )


def compare(
    engine: Engine,
    animals: Sequence[Animal],
    encoders: Sequence[str],
    views: Sequence[View],
    *,
    cosine: bool = False,
) -> Report:
    """Scores as the product searches, or with `cosine` on the encoder's own vectors."""
    _scorable(animals)
    files = [photo for animal in animals for photo in animal.photos]
    crops, errors = embed_photos(engine.with_encoder(encoders[0]), files)
    readable = [replace(a, photos=tuple(p for p in a.photos if p in crops)) for a in animals]
    animals = _scorable([animal for animal in readable if animal.photos])
    notes = [f"Skipped {photo}: {error}." for photo, error in errors.items()]
    unscored = {animal.species for animal in readable} - {animal.species for animal in animals}
    notes += [f"Skipped {species}: too few animals or photos." for species in sorted(unscored)]

    boxes = {photo: crops[photo].box for animal in animals for photo in animal.photos}
    results: list[Result] = []
    for encoder in dict.fromkeys(encoders):
        encoding = engine.with_encoder(encoder)
        head = None if cosine else Head.starting(encoding.encoder_version)
        seen = seen_sources(head.fitted_on, animals) if head else set()
        for view in dict.fromkeys(views):
            found = embed_view(encoding, view, boxes)
            vectors = [np.stack([found[p].vector for p in animal.photos]) for animal in animals]
            # Thousands of small searches, in which several threads would wait for each other.
            with threadpool_limits(1):
                results += _score(encoder, view, animals, vectors, head, seen)
        notes.append(f"{encoder}: {_explain(head, seen)}")
    models = {part: name for part, name in engine.description().items() if part != "encoder"}
    return Report(models, results, notes)


def _by_species(animals: Sequence[Animal]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, animal in enumerate(animals):
        positions[animal.species].append(position)
    return positions


def _scorable(animals: Sequence[Animal]) -> list[Animal]:
    herds = [[animals[i] for i in positions] for positions in _by_species(animals).values()]
    kept = [h for h in herds if len(h) > 1 and any(len(animal.photos) > 1 for animal in h)]
    if not kept:
        raise NothingToScore
    return [animal for herd in kept for animal in herd]


def _score(
    encoder: str,
    view: View,
    animals: Sequence[Animal],
    vectors: Sequence[Vectors],
    head: Head | None,
    seen: set[str],
) -> Iterator[Result]:
    heads = {}
    if head:
        heads = {animal.source: head for animal in animals}
        heads |= heads_without_sources(animals, vectors, head.encoder_version, seen)
    for species, positions in _by_species(animals).items():
        herd, own = [animals[i] for i in positions], [vectors[i] for i in positions]
        searches = search_by_source(herd, own, heads) if head else run_protocol(own)
        # Vectors from several refitted heads share no space to cluster in.
        clustered = [head.project(photos) for photos in own] if head and not seen else own
        yield Result(encoder, view, species, measure(herd, searches, clustered))


def _explain(head: Head | None, seen: set[str]) -> str:
    if head is None:
        return "scored by plain cosine."
    if not head.fitted_on:
        return "scored by Homeward's search, with no fitted head, as none ships for this encoder."
    if not seen:
        return "scored by Homeward's search, with the starting head, which has seen no source here."
    return (
        f"scored by Homeward's search. The starting head was fitted on {', '.join(sorted(seen))}, "
        "so each of these was scored by a head refitted on this folder's other sources (or by "
        "none, where those were too few), and clustering used no head."
    )
