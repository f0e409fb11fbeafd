"""What a large site shows, with each limit set so low that a few reports pass it."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.shelters.people import in_days, make_coordinator, make_shelter, member_of, take_in, url
from tests.shelters.test_review import matched
from tests.webapp.factories import VERSION, make_report, vector
from webapp.claims.models import Conversation
from webapp.matching.vectors import nearest_reports
from webapp.moderation import bans, census
from webapp.moderation.models import Census
from webapp.pages.filters import near
from webapp.pages.paging import AtLeast, Pages
from webapp.reports.grid import kilometres_between
from webapp.reports.models import Report
from webapp.shelters.review import queue_of

shared_rows = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def counting_to_three(monkeypatch):
    monkeypatch.setattr("webapp.pages.paging.MOST_COUNTED", 3)


def listed(count, **fields):
    reports = [Report(kind="found", status="open", **fields) for _ in range(count)]
    return Report.objects.bulk_create(reports)


@pytest.fixture
def eleven():
    return listed(11)


@shared_rows
@given(asked=st.integers(0, 8), cut=st.integers(0, 10))
def test_each_page_holds_its_rows_and_no_count_is_wrong(eleven, asked, cut):
    rows, edge = Report.objects.order_by("pk"), eleven[cut].pk
    pages = Pages(rows, 2, str(asked), [rows.filter(pk__lt=edge), rows.filter(pk__gte=edge)])
    page, number = pages.get_page(pages.asked), min(max(asked, 1), 6)
    assert list(page) == eleven[2 * number - 2 : 2 * number]
    assert page.has_next() == (number < 6)
    assert pages.count < 11 if isinstance(pages.count, AtLeast) else pages.count == 11


def test_a_count_that_stopped_says_so(eleven, admin_client):
    assert "3+ reports" in admin_client.get("/reports/").text
    assert "3+ reports" in admin_client.get("/admin/reports/report/").text
    Report.objects.filter(pk__gt=eleven[2].pk).delete()
    assert "3 reports" in admin_client.get("/reports/").text


def test_a_map_that_draws_only_the_newest_says_so(client, monkeypatch):
    monkeypatch.setattr("webapp.looking.cells.MOST_DRAWN", 2)
    for latitude in (10, 50, 50, 50):
        make_report(animal=None, latitude=latitude, longitude=0)
    view = {"south": -90, "west": -180, "east": 180, "zoom": 9}
    far, close = (client.get("/map/pins/", view | {"north": edge}).json() for edge in (90, 20))
    assert (far["is_whole"], [pin["label"] for pin in far["pins"]]) == (False, ["3+ reports here"])
    assert (close["is_whole"], close["pins"][0]["label"]) == (True, "1 report here")


def test_an_import_into_one_cell_hides_no_lost_pet_and_nothing_from_close_by(client, monkeypatch):
    monkeypatch.setattr("webapp.looking.cells.MOST_DRAWN", 2)
    for kind, latitude in [("lost", 10.1), ("found", 10.05), *[("found", 10)] * 4]:
        make_report(kind, animal=None, latitude=latitude, longitude=0)
    assert client.get("/map/").context["bounds"].north > 10.09
    view = {"south": 9.9, "west": -0.1, "north": 10.2, "east": 0.1}
    far, close = (client.get("/map/pins/", view | {"zoom": zoom}).json() for zoom in (11, 12))
    assert (far["is_whole"], sum(pin["lost"] for pin in far["pins"])) == (False, 1)
    assert (close["is_whole"], sum(pin["count"] for pin in close["pins"])) == (True, 6)


@pytest.fixture
def globe():
    draw = np.random.default_rng(0).uniform
    cells = zip(draw(-90, 90, 300), draw(-180, 180, 300), strict=True)
    return Report.objects.bulk_create(Report(cell_latitude=y, cell_longitude=x) for y, x in cells)


@shared_rows
@given(st.floats(-90, 90), st.floats(-180, 180), st.integers(500, 20_000))
def test_the_box_round_a_place_leaves_out_nothing_near(globe, latitude, longitude, km):
    found = set(near(Report.objects.all(), latitude, longitude, km).values_list("pk", flat=True))
    for report in globe:
        away = kilometres_between(
            (latitude, longitude), (report.cell_latitude, report.cell_longitude)
        )
        assert (report.pk in found) == (away < km) or math.isclose(away, km)


def test_figures_that_were_counted_ahead_say_when(admin_client, monkeypatch):
    shelter = make_shelter(coordinator=make_coordinator())
    coordinator, page = member_of(shelter.coordinator), url("coordinated", shelter.coordinator)
    take_in(shelter), take_in(shelter), census.take()
    assert "Counted at" not in coordinator.get(page).text
    monkeypatch.setattr(census, "LARGE_FROM", 1)
    census.take(), take_in(shelter)
    for words in ("2 animals in care", "Counted at"):
        assert words in coordinator.get(page).text
    dashboard = admin_client.get("/dashboard/")
    assert "Counted at" in dashboard.text
    assert (dashboard.context["kinds"][1], dashboard.context["weeks"][0][1]) == (("Found", 2, 2), 2)
    Census.objects.update(taken_at="2020-01-01T00:00Z")
    assert "3 animals in care" in coordinator.get(page).text


def test_the_start_of_a_long_queue_is_that_of_the_whole(monkeypatch):
    monkeypatch.setattr("webapp.shelters.review._READ_AHEAD", 1)
    shelter = make_shelter()
    for days in (9, 0, -1, 1, 0, 40):
        matched(shelter, 0.5 + days / 100, hold_until=in_days(days))
    whole = queue_of(shelter, reaching=6)
    assert str(whole.total) == "6"
    assert queue_of(shelter, reaching=2).pairs == whole.pairs[:4]
    assert "1 of 2+" in member_of(shelter).get(url("review", shelter)).text


def test_a_search_finds_the_same_when_many_stays_have_the_word(monkeypatch):
    monkeypatch.setattr("webapp.shelters.animals._MOST_LOOKED_UP", 0)
    shelter = make_shelter()
    exact, longer, _ = (take_in(shelter, number=number) for number in ("A7", "A77", "B1"))
    page = member_of(shelter).get(url("animals", shelter), {"q": "a7"}).context["page"]
    assert list(page) == [exact, longer]


def test_an_old_conversation_with_news_leads_a_long_inbox(monkeypatch):
    monkeypatch.setattr("webapp.claims.inbox.MOST_LISTED", 2)
    shelter = make_shelter()
    pairs = zip(listed(4), listed(4, organisation=shelter), strict=True)
    oldest, next_oldest, *_ = [Conversation.objects.create(lost=a, found=b) for a, b in pairs]
    oldest.messages.create(sender="guardian", text="Is she still there?")
    for text in ("Hello", "That is my dog"):
        next_oldest.messages.create(sender="guardian", text=text)
    first, second = member_of(shelter).get("/yours/").text.split('href="/claims/')[1:]
    assert first.startswith(next_oldest.public_id) and second.startswith(oldest.public_id)


@pytest.mark.parametrize(
    ("contact", "spelling", "neighbour"),
    [
        ("ana.lima@gmail.com", "mailto:AnaLima+2@googlemail.com", "ana.lima@example.org"),
        ("+5551999990000", "+55 (51) 99999-0000", "+5511999990000"),
    ],
)
def test_a_ban_looks_up_every_spelling_and_no_neighbour(contact, spelling, neighbour):
    reports = [make_report(animal=None, contact=one) for one in (contact, spelling, neighbour)]
    for banned in reports[:2]:
        assert bans.reports_of(bans.sender_of(banned)) == reports[:2]


def test_pgvector_shortlists_by_signs_among_many():
    reports = [make_report(animal=animal, picture=0) for animal in range(8)]
    make_report(animal=None)
    ids, others = nearest_reports(Report.objects.listed(), vector(5)[None], VERSION, most=1)
    assert (ids, others) == ({reports[5].pk}, 7)
