"""A study: cataloguing it, exporting it, training on it, and identifying new photos."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import COMMAND, LIBRARY, PAGES, Row, timing
from reid_engine.networks.catalogue import make_catalogue
from reid_engine.search.head import Head
from reid_engine.studies.folder import Study
from reid_engine.studies.linking import link_crops

# Training embeds ten copies of each crop, so it is timed at this size only.
_USUAL = 4


class OnDisk(NamedTuple):
    folder: Path
    data_dir: Path
    seconds: float


class OnSite(NamedTuple):
    path: str
    seconds: float


def in_the_engine(bench: Bench, count: int) -> float:
    engine, study = bench.engine(), Study(bench.inputs.folder(bench.inputs.pairs(count)))
    with timing() as clock:
        reading = study.read(engine)
        head = Head.starting(engine.encoder_version)
        assert make_catalogue(link_crops(reading.crops, reading.keypoints, head), []).individuals
    assert len(reading.crops) >= count
    return clock.seconds


@cache
def by_command(bench: Bench, count: int) -> OnDisk:
    folder, data_dir = bench.inputs.folder(bench.inputs.pairs(count)), bench.new_folder()
    with timing() as clock:
        catalogue = bench.run("study", "cluster", folder, "--json", data_dir=data_dir)
    assert sum(map(len, json.loads(catalogue)["individuals"])) == count
    return OnDisk(folder, data_dir, clock.seconds)


@cache
def team(bench: Bench) -> str:
    return bench.operator.found("research", bench.new_name())


@cache
def in_the_browser(bench: Bench, count: int) -> OnSite:
    researcher = bench.operator
    researcher.open(f"/studies/teams/{team(bench)}/")
    researcher.page.get_by_label("Name of the study").fill("Pets")
    researcher.press("Start the study")
    researcher.page.wait_for_url("**/photos/")
    path = researcher.page.url.removesuffix("photos/")
    researcher.open(f"{path}photos/")
    researcher.choose(bench.inputs.pairs(count))
    return OnSite(path, researcher.settle("The work is done"))


def export_by_command(bench: Bench, count: int) -> float:
    folder, data_dir, _ = by_command(bench, count)
    out = bench.new_folder() / "network.graphml"
    with timing() as clock:
        bench.run("study", "export", folder, out, data_dir=data_dir)
    assert out.read_text().count("<node ") >= count
    return clock.seconds


def export_in_the_browser(bench: Bench, count: int) -> float:
    path = in_the_browser(bench, count).path
    with timing() as clock:
        assert bench.operator.fetch(f"{path}export/graphml/").count(b"<node ") >= count
    return clock.seconds


@cache
def train_by_command(bench: Bench) -> float:
    folder, data_dir, _ = by_command(bench, _USUAL)
    with timing() as clock:
        assert bench.run("study", "train", folder, data_dir=data_dir).startswith("Learned")
    return clock.seconds


@cache
def train_in_the_browser(bench: Bench) -> float:
    researcher = bench.operator
    researcher.open(f"{in_the_browser(bench, _USUAL).path}identify/")
    with timing() as clock:
        researcher.press("Train on the catalogue")
        researcher.settle("Trained on")
    return clock.seconds


def new_photos(bench: Bench, count: int) -> list[Path]:
    """Neither the study nor the other size has had them."""
    return bench.inputs.first_photos(2 * count)[count:]


def identify_by_command(bench: Bench, count: int) -> float:
    train_by_command(bench)
    folder, data_dir, _ = by_command(bench, _USUAL)
    new = bench.inputs.folder(new_photos(bench, count))
    with timing() as clock:
        answers = bench.run("study", "identify", folder, new, "--json", data_dir=data_dir)
    assert len(json.loads(answers)["crops"]) >= count
    return clock.seconds


def identify_in_the_browser(bench: Bench, count: int) -> float:
    train_in_the_browser(bench)
    researcher, photos = bench.operator, new_photos(bench, count)
    researcher.open(f"{in_the_browser(bench, _USUAL).path}identify/")
    with researcher.page.expect_navigation():
        researcher.choose(photos)
    seconds = researcher.settle("Score")
    assert not re.search("Waiting its turn|nothing to crop", researcher.page.inner_text("main"))
    return seconds


_CATALOGUE, _EXPORT = "Catalogue a study", "Export a study (warm)"
_TRAIN, _IDENTIFY = "Train on a study", "Identify new photos"
ROWS = [
    Row(_CATALOGUE, LIBRARY, in_the_engine, _USUAL, "photos"),
    Row(_CATALOGUE, COMMAND, lambda b, count: by_command(b, count).seconds, _USUAL, "photos"),
    Row(_CATALOGUE, PAGES, lambda b, count: in_the_browser(b, count).seconds, _USUAL, "photos"),
    Row(_EXPORT, COMMAND, export_by_command, _USUAL, "photos"),
    Row(_EXPORT, PAGES, export_in_the_browser, _USUAL, "photos"),
    Row(_TRAIN, COMMAND, train_by_command, unit=f"{_USUAL} photos"),
    Row(_TRAIN, PAGES, train_in_the_browser, unit=f"{_USUAL} photos"),
    Row(_IDENTIFY, COMMAND, identify_by_command, _USUAL, "photos"),
    Row(_IDENTIFY, PAGES, identify_in_the_browser, _USUAL, "photos"),
]
