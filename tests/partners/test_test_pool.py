from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.claims.people import report_of
from tests.partners.partner import Partner, member_of
from tests.webapp.factories import VERSION, add_crop, make_report, make_user, run_match_worker
from webapp.alerts.models import Message, Notice
from webapp.claims import reunions
from webapp.matching import learning
from webapp.matching.models import Candidate, Match
from webapp.moderation import figures
from webapp.moderation.models import Entry
from webapp.partners import upkeep
from webapp.reports.actors import Actor
from webapp.reports.models import Report
from webapp.reports.research import shareable_reports

# Each way in which two reports can meet.
WAYS = {
    "photo": {"animal": 1},
    "copy": {"animal": 1, "picture": 7},
    "chip": {"animal": None, "chips": ["123456789"]},
    "description": {"animal": None, "colour": "black"},
}


@pytest.mark.parametrize("way", WAYS)
def test_reports_meet_only_within_their_pool(partner, tester, way):
    senders = [partner, tester, Partner(is_test=True)]
    pairs = [[one.report(kind, **WAYS[way]) for kind in ("lost", "found")] for one in senders]
    run_match_worker(*(report for pair in pairs for report in pair))

    expected = {(lost.pk, found.pk) for lost, found in pairs}
    met = Candidate.objects.values_list("report", "other")
    assert {tuple(sorted(pair)) for pair in met} == expected
    matched = set(Match.objects.values_list("first", "second"))
    assert matched == (set() if way == "description" else expected)


def test_no_guardian_hears_of_a_test_report(tester):
    lost = report_of("lost", "guardian@example.org", chips=["123456789"])
    registered = report_of("registered", "other@example.org", chips=["123456789"])
    run_match_worker(tester.report("found", chips=["123456789"]), lost, registered)
    assert not Notice.objects.exists()
    assert not Message.objects.exists()


def test_no_page_shows_a_test_report_to_anyone(tester):
    place = {"latitude": -29.9, "longitude": -51.2}
    real, fake = make_report(name="Realname", **place), tester.report("found", name="Fake", **place)
    operator = Client()
    operator.force_login(make_user(is_staff=True, is_superuser=True))
    views = ("pages:report", "claims:start", "moderation:flag", "pages:edit")
    for client in (Client(), member_of(tester.organisation), operator):
        for view in views:
            assert client.get(reverse(view, args=[fake.public_id])).status_code == 404
        picture = reverse("pages:picture", args=[fake.crops.get().public_id])
        assert client.get(picture).status_code == 404
        for view in ("pages:browse", "looking:map"):
            page = client.get(reverse(view)).text
            assert real.public_id in page
            assert fake.public_id not in page
        assert fake.public_id not in client.get(reverse("pages:mine")).text
    assert "Fake" not in operator.get(reverse("admin:reports_report_changelist")).text


def test_a_key_sees_its_own_pool_and_owns_only_its_own(partner, tester):
    other, other_tester = Partner(), Partner(is_test=True)
    reports = {one: one.report("found") for one in (partner, tester, other, other_tester)}
    for one, report in reports.items():
        assert list(Report.objects.managed_by(one.key.actor)) == [report]
    other.report("registered")
    assert set(Report.objects.visible_to(partner.key.actor)) == {reports[partner], reports[other]}
    assert list(Report.objects.visible_to(tester.key.actor)) == [reports[tester]]
    assert not Report.objects.managed_by(Actor(report_ids={reports[tester].pk})).exists()


def test_test_reports_are_not_counted_learned_from_or_exported(tester):
    lost, found = tester.report("lost"), tester.report("found")
    add_crop(lost, 1)
    assert list(shareable_reports()) == []
    reunions.came_home(lost, found)
    assert learning.known_animals(VERSION) == []
    assert {total for *_, total in figures.reports_by_kind(figures.for_dashboard())} == {0}
    assert figures.for_dashboard()["seconds_to_reunion"] is None
    assert not Entry.objects.exists()

    Report.objects.all().delete()
    weeks = figures.latest_weeks(figures.for_dashboard())
    assert {(week.reports, week.reunions) for week in weeks} == {(0, 0)}


def test_only_old_test_reports_expire(partner, tester):
    long_ago = timezone.now() - upkeep.TEST_REPORT_LIFETIME - timedelta(hours=1)
    kept = {partner.report("lost", created_at=long_ago), tester.report("lost")}
    tester.report("found", created_at=long_ago)
    upkeep.delete_expired()
    assert set(Report.objects.all()) == kept
