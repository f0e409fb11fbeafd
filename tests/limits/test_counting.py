"""Whose count a request goes to. `test_rates.py` tries each figure."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.shelters.people import signed_in
from tests.webapp.factories import make_matcher, make_user
from webapp.accounts.models import Organisation
from webapp.moderation import limits
from webapp.moderation.middleware import LIMITS
from webapp.moderation.models import Tally

pytestmark = pytest.mark.django_db


@pytest.fixture
def low_limit(monkeypatch):
    make_matcher()
    for name in ("pages:home", "api:search"):
        monkeypatch.setitem(LIMITS, name, limits.Limit("search", 2, 5))


def browser(name, **defaults):
    client = Client(**defaults)
    client.cookies["csrftoken"] = name * 32
    return client


def let_through(client, times, path="/", **extra):
    return sum(client.post(path, **extra).status_code != 429 for _ in range(times))


def test_one_busy_browser_leaves_room_for_the_others_at_its_address(low_limit):
    assert [let_through(browser(name), 9) for name in "abcd"] == [2, 2, 1, 0]
    assert let_through(browser("e", REMOTE_ADDR="192.0.2.7"), 9) == 2


def test_an_account_counts_on_every_device_and_a_shelter_gets_more(low_limit):
    user = make_user()
    assert [let_through(signed_in(user), 3) for _ in range(2)] == [2, 0]
    Tally.objects.all().delete()
    Organisation.objects.create(name="Self-made").members.add(user)
    assert let_through(signed_in(user), 9) == 2
    Tally.objects.all().delete()
    Organisation.objects.create(name="Shelter", verified=True).members.add(user)
    assert let_through(signed_in(user), 9) == 5


def test_pages_scripts_and_the_api_are_told_when_to_return(low_limit, client):
    assert let_through(client, 9, "/api/v1/search/") == 5
    page, api = client.post("/"), client.post("/api/v1/search/")
    script = client.post("/", headers={"Accept": "application/json"})
    for words in (page.text, api.json()["detail"], script.json()["problem"]):
        assert "try again in 60 minutes" in words
    for response in (page, api, script):
        assert response.status_code == 429
        assert 3500 < int(response["Retry-After"]) <= 3600
    assert client.get("/").status_code == 200

    Tally.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert let_through(Client(), 9, "/api/v1/search/") == 5


def test_a_forwarded_address_counts_only_behind_a_proxy(low_limit, settings):
    def from_many_addresses():
        headers = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(7)]
        return sum(let_through(Client(), 1, headers=one) for one in headers)

    assert from_many_addresses() == 5
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert from_many_addresses() == 7


@pytest.mark.django_db(transaction=True)
def test_many_connections_share_one_count():
    def is_allowed(_):
        try:
            limits.check_guesses("ana@example.org")
        except limits.TooOften:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_allowed, range(limits.MOST_GUESSES + 9))) == limits.MOST_GUESSES


def test_only_ended_counts_are_deleted():
    limits.check_guesses("old@example.org")
    Tally.objects.update(ends_at=timezone.now())
    limits.check_guesses("new@example.org")
    limits.delete_expired()
    assert Tally.objects.get().ends_at > timezone.now()
