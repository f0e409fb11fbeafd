"""Many animals with a photo each, until all can be found and have their matches."""

import shutil
from pathlib import Path

from benchmarks import ingest
from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import API, COMMAND, LIBRARY, PAGES, Row, timing


def in_the_engine(bench: Bench, count: int) -> float:
    return ingest.in_the_engine(bench.engine(), bench.inputs.second_photos(count))[-1]


def by_command(bench: Bench, count: int) -> float:
    site, folder = bench.site, bench.inputs.folder(bench.inputs.second_photos(count))
    options = ("--kind", "found", "--place", "Canoas, Brazil", "--organisation", bench.new_name())
    with timing() as clock:
        assert site.run("import", folder, *options).stdout.startswith(f"{count} new")
    return clock.seconds


def through_the_api(bench: Bench, count: int) -> float:
    partner = bench.partner
    return ingest.through_the_api(partner.site_url, partner.key, bench.inputs.second_photos(count))


def in_the_browser(bench: Bench, count: int) -> float:
    folder = bench.inputs.folder(bench.inputs.second_photos(count))
    archive = Path(shutil.make_archive(bench.new_folder() / "photos", "zip", folder))
    staff = bench.operator
    staff.open(f"/organisations/{staff.found('shelter', bench.new_name())}/intake/batches/")
    staff.choose([archive])
    staff.press(f"List {count} animals")
    return staff.settle(f"{count} animals are listed")


ROWS = [
    Row("Take in many animals", LIBRARY, in_the_engine, 4, "photos"),
    Row("Take in many animals: a folder", COMMAND, by_command, 4, "photos"),
    Row("Take in many animals: a batch", API, through_the_api, 4, "photos"),
    Row("Take in many animals: a ZIP", PAGES, in_the_browser, 4, "photos"),
]
