"""A shelter's table, in and out. Each import is a new organisation's first."""

import csv
import io
import json
from functools import cache, partial

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.partner import Partner
from benchmarks.breadth.rows import API, COMMAND, PAGES, Row, timing

# The real table has rows that are no report, such as those of wild animals.
_LEAST_SHARE_KEPT = 0.7


def dry_run(suffix: str, bench: Bench, rows: int) -> float:
    table = bench.inputs.table(rows, suffix)
    with timing() as clock:
        summary = bench.run("import", table, "--dry-run")
    assert int(summary.split()[0]) > _LEAST_SHARE_KEPT * rows, summary
    return clock.seconds


def by_command(bench: Bench, rows: int) -> float:
    site, table = bench.site, bench.inputs.table(rows)
    with timing() as clock:
        done = site.run("import", table, "--organisation", bench.new_name(), "--json")
    assert json.loads(done.stdout)["created"] > _LEAST_SHARE_KEPT * rows
    return clock.seconds


@cache
def through_the_api(bench: Bench, rows: int) -> tuple[Partner, float]:
    partner, table = bench.new_partner(), bench.inputs.table(rows)
    with timing() as clock:
        path = f"imports/{partner.post('imports/', table=[table])['id']}/"
        partner.finish(partner.post(f"{path}start/")["job"])
    assert partner.get(path)["created"] > _LEAST_SHARE_KEPT * rows
    return partner, clock.seconds


@cache
def in_the_browser(bench: Bench, rows: int) -> tuple[str, float]:
    staff, table = bench.operator, bench.inputs.table(rows)
    shelter = staff.found("shelter", bench.new_name())
    staff.open(f"/organisations/{shelter}/imports/")
    staff.choose([table], "table")
    staff.press("Show the preview")
    staff.press("Import the table")
    return shelter, staff.settle("The table is imported")


def export_through_the_api(bench: Bench, rows: int) -> float:
    partner, _ = through_the_api(bench, rows)
    page, count = {"has_more": True, "next_cursor": None}, 0
    with timing() as clock:
        while page["has_more"]:
            page = partner.get("reports/", own="true", limit=500, cursor=page["next_cursor"])
            count += len(page["results"])
    assert count > _LEAST_SHARE_KEPT * rows
    return clock.seconds


def export_in_the_browser(bench: Bench, rows: int) -> float:
    shelter, _ = in_the_browser(bench, rows)
    with timing() as clock:
        table = bench.operator.fetch(f"/organisations/{shelter}/animals/export/?show=all", {})
    assert len(list(csv.reader(io.StringIO(table.decode())))) > _LEAST_SHARE_KEPT * rows
    return clock.seconds


ROWS = [
    Row("Check a table: CSV", COMMAND, partial(dry_run, "csv"), 500, "rows"),
    Row("Check a table: XLSX", COMMAND, partial(dry_run, "xlsx"), 500, "rows"),
    Row("Import a table", COMMAND, by_command, 500, "rows"),
    Row("Import a table", API, lambda bench, rows: through_the_api(bench, rows)[1], 500, "rows"),
    Row("Import a table", PAGES, lambda bench, rows: in_the_browser(bench, rows)[1], 500, "rows"),
    Row("Export the animals", API, export_through_the_api, 500, "rows"),
    Row("Export the animals", PAGES, export_in_the_browser, 500, "rows"),
]
