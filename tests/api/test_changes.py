"""A copy that follows the change feed ends up equal to the site."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.forms import model_to_dict
from django.urls import reverse

from tests.api.caller import FOUND, Caller
from tests.partners.partner import client_with, make_organisation
from tests.shelters.people import make_shelter, take_in
from tests.webapp.factories import make_user, run_match_worker
from webapp.reports import lifecycle
from webapp.reports.actors import STRANGER
from webapp.reports.models import Report
from webapp.shelters import moves, trust
from webapp.shelters.models import Double, Event, Stay
from webapp.uploads import problems, receiving
from webapp.uploads.models import Upload


class Copy:
    def __init__(self, caller, **query):
        self.caller, self.query, self.cursor, self.reports = caller, query, "", {}

    def catch_up(self):
        changes, has_more = [], True
        while has_more:
            page = self.caller.get("changes/", cursor=self.cursor, limit=3, **self.query)
            self.cursor, has_more = page["next_cursor"], page["has_more"]
            changes += page["results"]
        for change in changes:
            self.reports[change["id"]] = change["report"]
        self.reports = {name: report for name, report in self.reports.items() if report}
        return [(change["id"], change["external_id"], change["removed"]) for change in changes]


def test_a_removal_is_told_only_to_those_who_could_see_the_report(api, rival, tester):
    public = api.create(**FOUND, external_id="A1")["id"]
    private = api.create(**FOUND, external_id="A2", visibility="private")["id"]
    trial = tester.create(**FOUND)["id"]
    own, others, own_only = Copy(api), Copy(rival), Copy(rival, own="true")
    assert own.catch_up() == [(public, "A1", False), (private, "A2", False)]
    assert others.catch_up() == [(public, "", False)]
    assert Copy(tester).catch_up() == [(trial, "", False)]
    api.patch(f"reports/{public}/", {"status": "closed"})
    api.delete(f"reports/{private}/")
    assert own.catch_up() == [(public, "A1", False), (private, "A2", True)]
    assert others.catch_up() == [(public, "", True)]
    assert own.catch_up() == own_only.catch_up() == []


def test_an_animal_that_moves_to_another_shelter_leaves_the_copy(api, rival):
    report, copy = api.report("found", external_id="A1"), Copy(api, own="true")
    copy.catch_up()
    Stay.objects.create(report=report).history.create(
        kind=Event.Kind.MOVED, organisation=api.organisation, external_id="A1"
    )
    lifecycle.update(report, organisation=rival.organisation, external_id="")
    assert copy.catch_up() == [(report.public_id, "", True)]
    api.post("reports/", FOUND | {"external_id": "A1"}, expect=409)


def test_a_photo_that_fails_reaches_the_copy(api):
    api.post("reports/", FOUND | {"photo_urls": ["http://trusted.test/1.jpg"]}, expect=202)
    copy = Copy(api)
    copy.catch_up()
    receiving.fail(Upload.objects.get().pk, problems.NOT_THERE)
    copy.catch_up()
    [report] = copy.reports.values()
    assert [upload["state"] for upload in report["uploads"]] == ["failed"]


@pytest.mark.django_db(transaction=True)
def test_nothing_is_missed_or_doubled_while_several_write_at_once():
    api = Caller()

    def write(seed):
        client, chance = client_with(api.token), random.Random(seed)
        try:
            for step in range(12):
                report = FOUND | {"external_id": str(step // 2), "name": f"{seed} {step}"}
                saved = client.post("/api/v1/reports/", report, "application/json")
                assert saved.status_code in (200, 201), saved.content
                if chance.random() < 0.2:
                    path = f"/api/v1/reports/{saved.json()['report']['id']}/"
                    assert client.delete(path).status_code in (204, 404)
        finally:
            connection.close()

    copy = Copy(api)
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, seed) for seed in range(4)]
        while not all(writer.done() for writer in writers):
            copy.catch_up()
    assert [writer.result() for writer in writers] == [None] * 4
    copy.catch_up()
    assert copy.reports == {report["id"]: report for report in api.get("reports/")["results"]}
    names = list(Report.objects.values_list("external_id", flat=True))
    assert 0 < len(names) == len(set(names))


def test_an_animal_that_moves_and_is_then_deleted_leaves_the_copy(api, rival):
    public, private = api.report("found"), api.report("found", visibility="private")
    copies, bystander = [Copy(api, own="true"), Copy(api)], Copy(Caller(), own="true")
    for copy in copies:
        assert len(copy.catch_up()) == 2
    moves.move(Report.objects.all(), rival.organisation, make_user())
    moves.move(Report.objects.all(), make_organisation(), make_user())
    for report in (public, private):
        lifecycle.delete(report)
    for copy in copies:
        copy.catch_up()
        assert copy.reports == {}
    assert bystander.catch_up() == []


def test_an_organisations_name_and_verification_reach_the_copy(api, admin_client):
    shelter = make_shelter("Harbour", verified=False)
    take_in(shelter, external_id="A1", number="A1")
    lifecycle.delete(take_in(shelter))
    api.report("lost")
    copy = Copy(api)
    copy.catch_up()

    def shown():
        [(public_id, _, _)] = copy.catch_up()
        report = copy.reports[public_id]
        assert report == api.get(f"reports/{public_id}/")
        return report["organisation"], report["external_id"], bool(report["stay"])

    trust.set_verified(shelter, True, STRANGER)
    assert shown() == ("Harbour", "A1", True)
    form = model_to_dict(shelter, ["public_id", "kind", "verified", "matchable_days"])
    form |= {"name": "Haven", "memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    admin_client.post(reverse("admin:accounts_organisation_change", args=[shelter.pk]), form)
    assert shown() == ("Haven", "A1", True)
    trust.set_verified(shelter, False, STRANGER)
    assert shown() == (None, "", False)


def test_once_a_shelter_is_verified_its_doubles_at_others_are_noticed(db):
    shelter, chips = make_shelter(verified=False), ["985112003456789"]
    run_match_worker(take_in(make_shelter(), chips=chips), take_in(shelter, chips=chips))
    assert not Double.objects.exists()
    trust.set_verified(shelter, True, STRANGER)
    run_match_worker()
    assert Double.objects.exists()


def test_a_first_stay_reaches_the_copy_even_with_no_details(api):
    report, copy = api.create(**FOUND), Copy(api)
    copy.catch_up()
    api.patch(f"reports/{report['id']}/", {"stay": {}})
    copy.catch_up()
    assert copy.reports[report["id"]]["stay"]["whereabouts"] == "in_care"
