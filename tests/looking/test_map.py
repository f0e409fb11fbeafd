import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.webapp.factories import make_report
from webapp.looking.cells import MOST_ACROSS
from webapp.reports.grid import cell_centre
from webapp.reports.models import Report

WORLD = {"south": -90, "west": -180, "north": 90, "east": 180, "zoom": 1}
AUSTIN = {"south": 30.2, "west": -97.8, "north": 30.3, "east": -97.7, "zoom": 14}
HOME = {"latitude": 30.26712, "longitude": -97.74318}


def pins(client, view=WORLD, **filters):
    return client.get("/map/pins/", view | filters).json()["pins"]


def names(response):
    return sorted(report.name for report in response.context["page"])


def test_everyone_sees_the_cell_of_public_reports_and_nothing_else(visitor):
    visitor.make_report("lost", name="public", **HOME)
    visitor.make_report("registered", name="private", **HOME)
    (pin,) = pins(visitor, AUSTIN)
    assert (pin["y"], pin["x"], pin["count"], pin["lost"]) == (30.265, -97.745, 1, 1)
    page = visitor.get("/map/")
    assert names(page) == ["public"]
    assert "30.267" not in page.text
    assert visitor.post("/map/start/").json() == {"bounds": [30.265, -97.745] * 2}


def test_a_report_that_is_not_public_is_not_counted(admin_client, unlisted):
    make_report(animal=None, **HOME | unlisted)
    assert pins(admin_client) == []
    assert admin_client.post("/map/start/").json() == {"bounds": None}


def test_a_narrow_view_cannot_find_the_exact_place(client):
    make_report(animal=None, **HOME)
    around = {"south": 30.267, "north": 30.268, "west": -97.744, "east": -97.743, "zoom": 20}
    assert pins(client, around) == []
    assert names(client.get("/map/", around)) == []


def test_an_unknown_place_is_listed_but_not_drawn_and_zero_is_a_place(client):
    make_report(name="unknown", animal=None)
    assert pins(client) == []
    assert "1 has no known place" in client.get("/map/").text
    make_report(name="at sea", animal=None, latitude=0, longitude=0)
    assert [pin["count"] for pin in pins(client)] == [1]


def test_filters_narrow_the_pins_and_a_pin_narrows_the_list(client):
    make_report("lost", None, name="cat", species="cat", **HOME)
    make_report("found", None, name="dog", species="dog", **HOME)
    make_report("found", None, name="far", species="dog", latitude=32.78, longitude=-96.8)
    (pin,) = pins(client, AUSTIN, species="dog")
    assert (pin["count"], pin["lost"]) == (1, 0)
    assert names(client.get("/map/", pin)) == ["cat", "dog"]
    assert names(client.get("/map/", pin | {"species": "dog"})) == ["dog"]
    near = {"place": "Austin, Texas", "since": "2020-01-01"}
    assert [pin["count"] for pin in pins(client, **near)] == [2]
    assert names(client.get("/map/", near)) == ["cat", "dog"]


def test_each_report_is_counted_once_and_neither_pins_nor_queries_grow(client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/map/")
            pins(client)
        return len(made)

    make_report(**HOME)
    few, draw = queries(), random.Random(0).uniform
    Report.objects.bulk_create(
        Report(
            kind="found",
            status="open",
            cell_latitude=cell_centre(draw(-89, 89)),
            cell_longitude=cell_centre(draw(-179, 179)),
        )
        for _ in range(999)
    )
    assert queries() == few
    for zoom in (0, 5, 20):
        found = pins(client, zoom=zoom)
        assert sum(pin["count"] for pin in found) == 1000
        assert len(found) <= (MOST_ACROSS + 1) ** 2


@pytest.mark.parametrize("fault", [{"south": "nan"}, {"east": 181}, {"zoom": ""}, {"zoom": 10**9}])
def test_a_view_that_makes_no_sense_is_refused(client, fault):
    assert client.get("/map/pins/", WORLD | fault).status_code == 400
    assert client.get("/map/", WORLD | fault).status_code == 200


def test_a_state_is_not_completed_as_a_town(client):
    assert "Texas City" in client.post("/towns/", {"place": "5 Oak Street, Texas"}).text
    assert "Texas City" not in client.post("/towns/", {"place": "Austin, Texas"}).text


def test_the_picker_opens_at_the_typed_town(client):
    south, west, *_ = client.post("/map/start/", {"place": "5 Oak St, Austin TX"}).json()["bounds"]
    assert (round(south), round(west)) == (30, -98)


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("", []),
        ("/tiles/{z}/{x}/{y}.png", []),
        ("https://tiles.example:8443/{z}/{x}/{y}.png?key=1", ["https://tiles.example:8443"]),
        ("https://{s}.tiles.example/{z}/{x}/{y}.png", ["https://*.tiles.example"]),
    ],
)
def test_the_policy_allows_pictures_from_the_tile_server_alone(client, settings, address, allowed):
    settings.TILE_URL = address
    page = client.get("/map/")
    pictures = page["Content-Security-Policy"].split(";")[1]
    assert pictures.split() == ["img-src", "'self'", "blob:", "data:", *allowed]
    assert ("Choose on a map" in page.text) == bool(address)
