"""Searching with photos as a phone takes them, and comparing two animals."""

import shutil
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import API, COMMAND, LIBRARY, PAGES, Row, timing
from reid_engine.engine import Engine
from reid_engine.media.photo import load_photo
from reid_engine.search.head import Head
from reid_engine.search.pairs import verify
from reid_engine.values import Vectors


def vectors_of(engine: Engine, photos: Sequence[Path]) -> Vectors:
    pictures = list(map(load_photo, photos))
    boxes = [scene.main_box for scene in engine.detect(pictures)]
    return np.stack([crop.vector for crop in engine.embed(list(zip(pictures, boxes, strict=True)))])


def in_the_engine(bench: Bench, files: Sequence[Path]) -> float:
    engine = bench.engine()
    with timing() as clock:
        assert len(vectors_of(engine, files)) == len(files)
    return clock.seconds


@cache
def cached_gallery(bench: Bench) -> tuple[Path, Path]:
    gallery, data_dir = bench.inputs.folder(bench.inputs.first_photos(4)), bench.new_folder()
    bench.run("match", gallery, gallery, data_dir=data_dir)
    return gallery, data_dir


def by_command(bench: Bench, files: Sequence[Path]) -> float:
    """The gallery is in the cache, and the photos are not."""
    gallery, cached = cached_gallery(bench)
    data_dir = shutil.copytree(cached, bench.new_folder(), dirs_exist_ok=True)
    queries = bench.inputs.folder(files)
    with timing() as clock:
        assert len(bench.run("match", gallery, queries, data_dir=data_dir).splitlines()) == 5
    return clock.seconds


def through_the_api(bench: Bench, files: Sequence[Path]) -> float:
    partner = bench.partner
    with timing() as clock:
        answer = partner.post("search/", photo=files)
    assert answer["matches"] and not answer["problems"], answer
    assert len(answer["photos"]) == len(files), answer
    return clock.seconds


def in_the_browser(bench: Bench, files: Sequence[Path]) -> float:
    """Until the best candidate is drawn beside the sender's own picture."""
    guardian = bench.operator.guardian
    guardian.open("/")
    guardian.choose(files)
    return guardian.settle("Your search", "#candidate-1 img")


def with_photos(way: Callable[[Bench, Sequence[Path]], float], bench: Bench, count: int) -> float:
    return way(bench, bench.inputs.from_a_camera(count))


def verify_in_the_engine(bench: Bench, count: int) -> float:
    engine = bench.engine()
    sides = bench.inputs.first_photos(count), bench.inputs.second_photos(count)
    head = Head.starting(engine.encoder_version)
    with timing() as clock:
        assert verify(head, *(vectors_of(engine, side) for side in sides)).similarity > 0
    return clock.seconds


def verify_through_the_api(bench: Bench, count: int) -> float:
    partner = bench.partner
    ours, theirs = bench.inputs.first_photos(count), bench.inputs.second_photos(count)
    with timing() as clock:
        assert partner.post("verify/", photo=ours, other_photo=theirs)["similarity"] > 0
    return clock.seconds


_SEARCH, _PHOTO = "Search by photo", "photo of 12 MP"
ROWS = [
    Row(_SEARCH, LIBRARY, partial(with_photos, in_the_engine), 1, _PHOTO, runs=5),
    Row(_SEARCH, COMMAND, partial(with_photos, by_command), 1, _PHOTO),
    Row(_SEARCH, API, partial(with_photos, through_the_api), 1, _PHOTO, runs=5),
    Row(_SEARCH, PAGES, partial(with_photos, in_the_browser), 1, _PHOTO, runs=5),
    Row("Compare two animals", LIBRARY, verify_in_the_engine, 1, "photo of each"),
    Row("Compare two animals", API, verify_through_the_api, 1, "photo of each"),
]
