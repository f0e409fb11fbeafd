"""Reporting one animal, until others can find it and it has its matches; and its flyer."""

from functools import cache

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import API, COMMAND, PAGES, Row, timing

_PLACE = "Canoas, Brazil"


def by_command(bench: Bench, count: int) -> float:
    site, folder = bench.site, bench.inputs.folder(bench.inputs.from_a_camera(count))
    options = ("--kind", "lost", "--place", _PLACE, "--organisation", bench.new_name())
    with timing() as clock:
        assert site.run("import", folder, *options).stdout.startswith("1 new")
    return clock.seconds


def through_the_api(bench: Bench, count: int) -> float:
    partner, photos = bench.partner, bench.inputs.from_a_camera(count)
    with timing() as clock:
        saved = partner.post("reports/", {"kind": "lost", "place": _PLACE}, photo=photos)
        partner.finish(saved["job"])
        assert partner.get(f"reports/{saved['report']['id']}/candidates/")["matches"]
    return clock.seconds


def in_the_browser(bench: Bench, count: int) -> float:
    guardian, photos = bench.operator.guardian, bench.inputs.from_a_camera(count)
    guardian.open("/new/lost/")
    guardian.choose(photos)
    if count > 1:
        # Several photos are first shown on a page of their own.
        guardian.page.get_by_role("link", name="Continue").click()
    guardian.page.get_by_label("Where?").fill(_PLACE)
    guardian.press("Continue")
    guardian.press("Publish the report")
    guardian.page.get_by_role("link", name="See your matches").click()
    return guardian.settle("Your report", "#candidate-1 img")


@cache
def pictured_reports(bench: Bench) -> list[str]:
    found = bench.partner.post("search/", photo=bench.inputs.second_photos(1))
    return [match["id"] for match in found["matches"]]


def flyers(bench: Bench, count: int) -> float:
    guardian = bench.operator.guardian
    pictured = pictured_reports(bench)[:count]
    assert len(pictured) == count
    with timing() as clock:
        for public_id in pictured:
            assert guardian.fetch(f"/reports/{public_id}/flyer-a4.pdf").startswith(b"%PDF")
    return clock.seconds


_REPORT, _PHOTO = "Report an animal", "photo of 12 MP"
ROWS = [
    Row(_REPORT, COMMAND, by_command, 1, _PHOTO),
    Row(_REPORT, API, through_the_api, 1, _PHOTO),
    Row(_REPORT, PAGES, in_the_browser, 1, _PHOTO),
    Row("Print flyers", PAGES, flyers, 1, "report", runs=3),
]
