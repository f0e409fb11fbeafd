"""Finding the individuals in a clip or in a table of boxes, and searching with a clip."""

import json

from benchmarks.breadth import searches
from benchmarks.breadth.bench import Bench
from benchmarks.breadth.inputs import CLIP_SECONDS
from benchmarks.breadth.rows import API, COMMAND, LIBRARY, PAGES, Row, timing
from benchmarks.clips import scanned
from reid_engine.video.box_table import read_boxes
from reid_engine.video.given_boxes import label_boxes
from reid_engine.video.individuals import find_individuals


def in_the_engine(bench: Bench, seconds: int) -> float:
    engine, clip = bench.engine(), bench.inputs.clip(seconds)
    with timing() as clock:
        assert len(find_individuals(list(scanned(engine, clip)))) == 1
    return clock.seconds


def by_command(bench: Bench, seconds: int) -> float:
    clip = bench.inputs.clip(seconds)
    with timing() as clock:
        assert len(json.loads(bench.run("track", clip, "--json"))["individuals"]) == 1
    return clock.seconds


def through_the_api(bench: Bench, seconds: int) -> float:
    return searches.through_the_api(bench, [bench.inputs.clip(seconds)])


def in_the_browser(bench: Bench, seconds: int) -> float:
    return searches.in_the_browser(bench, [bench.inputs.clip(seconds)])


def boxes_in_the_engine(bench: Bench, count: int) -> float:
    boxes = bench.inputs.boxes(count)
    with timing() as clock:
        assert len(label_boxes(read_boxes(boxes))) == count
    return clock.seconds


def boxes_by_command(bench: Bench, count: int) -> float:
    boxes = bench.inputs.boxes(count)
    with timing() as clock:
        assert len(bench.run("track", "--boxes", boxes).splitlines()) == 1 + count
    return clock.seconds


def score_boxes(bench: Bench, count: int) -> float:
    found = bench.new_folder() / "found.csv"
    found.write_text(bench.run("track", "--boxes", bench.inputs.boxes(count)))
    with timing() as clock:
        assert json.loads(bench.run("evaluate", found, "--json"))["ARI"] > 0
    return clock.seconds


ROWS = [
    Row("Find a clip's individuals", LIBRARY, in_the_engine, CLIP_SECONDS, "s"),
    Row("Find a clip's individuals", COMMAND, by_command, CLIP_SECONDS, "s"),
    Row("Search by clip", API, through_the_api, CLIP_SECONDS, "s"),
    Row("Search by clip", PAGES, in_the_browser, CLIP_SECONDS, "s"),
    Row("Track given boxes", LIBRARY, boxes_in_the_engine, 480, "boxes", runs=3),
    Row("Track given boxes", COMMAND, boxes_by_command, 480, "boxes"),
    Row("Evaluate tracks", COMMAND, score_boxes, 480, "boxes"),
]
