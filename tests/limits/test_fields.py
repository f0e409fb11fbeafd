"""No field of a form is worked on at a length that only the whole request's limit allows."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from tests.intake.work import url
from tests.limits.caps import capped
from tests.limits.texts import accents
from tests.shelters.people import make_shelter, member_of, take_in
from tests.webapp.factories import make_report
from webapp.accounts.models import Role

pytestmark = pytest.mark.usefixtures("site_without_workers")
TYPED = (
    r'<(?:textarea|input(?![^>]*type="(?:checkbox|file|radio|submit)"))[^>]* name="(?!csrf)(\w+)"'
)


def forms():
    shelter, report = make_shelter(), make_report("lost")
    manager, stranger, guardian = member_of(shelter, Role.MANAGER), Client(), Client()
    guardian.get(url("pages:secret", report, report.secret))
    of_shelter = ["shelters:details", "intake:start", "imports:list", "partners:new-key"]
    return [
        *((stranger, reverse(name)) for name in ("account_login", "sign-up")),
        *((stranger, url(name, report)) for name in ("claims:start", "moderation:flag")),
        (guardian, url("pages:edit", report)),
        *((manager, url(name, shelter)) for name in (*of_shelter, "webhooks:new")),
        (manager, url("shelters:animal", shelter, take_in(shelter))),
    ]


def test_a_megabyte_in_any_field_is_answered():
    text = accents(500_000)

    def send_to_each():
        tried = set()
        for client, address in forms():
            fields = set(re.findall(TYPED, client.get(address).text))
            assert fields, address
            for field in fields:
                assert client.post(address, {field: text}).status_code < 500, (address, field)
            tried |= fields
        return tried

    assert capped(send_to_each) >= {"chips", "place", "description", "password", "url"}
