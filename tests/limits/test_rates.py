"""Each hourly limit, at the figure that the docs give."""

from pathlib import Path

import pytest
from django.test import Client
from django.urls import get_resolver, reverse

from tests.limits.caps import capped
from tests.partners.partner import Partner
from tests.shelters.people import signed_in
from tests.webapp.factories import make_report
from webapp.moderation import limits
from webapp.moderation.middleware import LIMITS
from webapp.moderation.models import Tally

pytestmark = pytest.mark.usefixtures("site_without_workers")
DOCS = Path(__file__).parents[2] / "docs"
VIEWS = LIMITS | {"pages:narrow": limits.OTHER}


def address_of(name):
    """With ids that exist nowhere, since a request is counted before its view runs."""
    namespace, _, view = name.rpartition(":")
    resolver = get_resolver().namespace_dict[namespace][1] if namespace else get_resolver()
    [(_pattern, parameters)], *_ = resolver.reverse_dict[view]
    return reverse(name, args=["1"] * len(parameters))


def check_limit(send, most):
    """The first request makes the counts, which then stand in for all but the last."""
    Tally.objects.all().delete()
    send()
    assert Tally.objects.update(count=most - 1)
    last, refused = send(), send()
    assert (last.status_code != 429, refused.status_code) == (True, 429)
    assert 0 < int(refused["Retry-After"]) <= 3600


def test_each_views_limit_holds_for_a_person():
    person = signed_in()
    capped(
        lambda: [
            check_limit(lambda name=name: person.post(address_of(name)), limit.per_person)
            for name, limit in VIEWS.items()
            if name != "api:search"
        ]
    )


def test_each_limit_holds_for_an_address():
    one_view_each = {limit: name for name, limit in reversed(VIEWS.items())}
    stranger = Client()

    def send(name):
        stranger.cookies.clear()
        return stranger.post(address_of(name))

    capped(
        lambda: [
            check_limit(lambda name=name: send(name), limit.per_address)
            for limit, name in one_view_each.items()
        ]
    )


def test_the_docs_give_each_figure():
    table = (DOCS / "operators.md").read_text()
    for limit in VIEWS.values():
        assert f"| {limit.per_person:,} | {limit.per_address:,} |" in table, limit


def test_guesses_at_one_password_count_from_everywhere():
    spellings = iter(enumerate(["a@example.org", "A@example.org", " a@example.org"]))

    def guess():
        number, login = next(spellings)
        sent = {"login": login, "password": "guess"}
        return Client(REMOTE_ADDR=f"192.0.2.{number}").post(reverse("account_login"), sent)

    capped(lambda: check_limit(guess, 60))


@pytest.mark.parametrize(("is_test", "most"), [(False, 20_000), (True, 2_000)])
def test_a_keys_quota(is_test, most):
    client = Partner(is_test).client
    capped(lambda: check_limit(lambda: client.get("/api/v1/reports/"), most))


def test_a_partners_pings():
    partner = Partner()
    address = f"/api/v1/webhooks/{partner.webhook.public_id}/ping/"
    capped(lambda: check_limit(lambda: partner.client.post(address), 600))


def test_a_partners_claims():
    partner = Partner()
    own = partner.report("lost")

    def claim():
        pair = {"report": own.public_id, "other_report": make_report().public_id, "text": "Mine"}
        return partner.client.post("/api/v1/claims/", pair, "application/json")

    capped(lambda: check_limit(claim, 300))
