"""The commands that work on folders with no site: match, fit, evaluate and dataset."""

import json
from functools import cache, partial
from pathlib import Path

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import COMMAND, LIBRARY, Row, timing
from reid_engine.matching import match_folders
from reid_engine.search.head import Head


def two_folders(bench: Bench, count: int) -> tuple[Path, Path]:
    inputs, half = bench.inputs, count // 2
    return inputs.folder(inputs.first_photos(half)), inputs.folder(inputs.second_photos(half))


def match_in_the_engine(bench: Bench, count: int, warm: bool = False) -> float:
    engine = bench.engine(fitted(bench, count)[0] if warm else None)
    folders = two_folders(bench, count)
    with timing() as clock:
        assert len(match_folders(engine, *folders).hits) == count // 2
    return clock.seconds


def match_by_command(bench: Bench, count: int, warm: bool = False) -> float:
    data_dir, folders = fitted(bench, count)[0] if warm else None, two_folders(bench, count)
    with timing() as clock:
        ranking = bench.run("match", *folders, "--json", data_dir=data_dir)
    assert len(json.loads(ranking)) == count // 2
    return clock.seconds


@cache
def fitted(bench: Bench, count: int) -> tuple[Path, float]:
    """Its data folder holds the cache of the warm rows."""
    data_dir, folder = bench.new_folder(), bench.inputs.folder(bench.inputs.pairs(count))
    with timing() as clock:
        bench.run("fit", folder, "--out", data_dir / "head.npz", data_dir=data_dir)
    assert Head.from_bytes((data_dir / "head.npz").read_bytes()).fitted_on
    return data_dir, clock.seconds


def evaluate(bench: Bench, count: int) -> float:
    data_dir, folder = fitted(bench, count)[0], bench.inputs.folder(bench.inputs.pairs(count))
    out = bench.new_folder()
    with timing() as clock:
        bench.run("evaluate", folder, "--out", out, data_dir=data_dir)
    assert "image/svg+xml" in (out / "evaluation.html").read_text()
    return clock.seconds


def dataset(bench: Bench, count: int) -> float:
    folder, out = bench.inputs.folder(bench.inputs.pairs(count)), bench.new_folder()
    with timing() as clock:
        bench.run("dataset", folder, "--out", out)
    assert len(list((out / "crop").rglob("*.jpg"))) >= count // 2
    return clock.seconds


_MATCH, _WARM = "Match two folders", "Match two folders (warm)"
ROWS = [
    Row(_MATCH, LIBRARY, match_in_the_engine, 4, "photos"),
    Row(_MATCH, COMMAND, match_by_command, 4, "photos"),
    Row("Fit a head", COMMAND, lambda bench, count: fitted(bench, count)[1], 40, "photos"),
    Row(_WARM, LIBRARY, partial(match_in_the_engine, warm=True), 40, "photos"),
    Row(_WARM, COMMAND, partial(match_by_command, warm=True), 40, "photos"),
    Row("Evaluate photos (warm)", COMMAND, evaluate, 40, "photos"),
    Row("Curate a data set", COMMAND, dataset, 4, "photos"),
]
