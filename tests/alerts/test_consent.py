import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from tests.alerts.people import ANA, BEN, confirmed_report, news, run_workers, verified_user
from tests.harness.mail import link_in, text_of
from tests.webapp.factories import make_report, make_user
from webapp.accounts.belongings import gather
from webapp.accounts.models import Organisation
from webapp.alerts import contacts, recipients
from webapp.alerts.models import Message
from webapp.alerts.outbox import send_due
from webapp.alerts.telling import tell_address
from webapp.reports import lifecycle


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Ana@Example.ORG ", ANA),
        ("ana@cão.example", "ana@xn--co-sia.example"),
        ("+55 (51) 99999-1234", "+5551999991234"),
        ("(51) 99999-1234", "+5551999991234"),
        ("+1 202.555.0143", "+12025550143"),
    ],
)
def test_a_contact_is_read_as_people_type_it(typed, address, settings):
    settings.PHONE_REGION = "br"
    assert contacts.parse(typed) == address


@pytest.mark.parametrize(
    "typed",
    ["", "ask Ana", "99999-1234", "+55 1", "ana@", f"{ANA}, {BEN}", f"{ANA}\nBcc: b", '"a"@b.org'],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(ValidationError):
        contacts.parse(typed)


def test_a_stranger_gets_one_message_with_nothing_that_the_sender_typed(mail):
    words = dict.fromkeys(["name", "description", "place", "area", "colour"], "cheap pills")
    report = make_report("lost", contact=ANA, **words)
    news(report)
    run_workers(report, make_report("found"))
    [invitation] = mail.messages
    assert "pills" not in invitation["Subject"] + text_of(invitation)
    assert report.secret in link_in(invitation, "/link/")

    lifecycle.delete(report)
    again = [make_report("lost", contact=to) for to in (ANA, "ANA+2@example.org")]
    tell_address(ANA, "alerts/archived", {"report": again[0]}, key="a", language="en", topic="t")
    run_workers(*again)
    assert len(mail.messages) == 1


def test_what_was_held_goes_out_on_confirming_but_not_when_a_scanner_opens_the_link(mail, client):
    report = make_report("lost", contact=ANA, name="Mel & Co")
    news(report)
    send_due()
    link = link_in(mail.messages[0], "/confirm/")
    assert "Yes, keep me informed" in client.get(link).text
    send_due()
    assert len(mail.messages) == 1

    assert "Thank you" in client.post(link, follow=True).text
    news(report)
    send_due()
    assert [message["Subject"] for message in mail.messages[1:]] == [
        "We have archived your report (Mel & Co)"
    ]


def test_the_sender_cannot_confirm_in_the_addresss_place(mail, holder_of):
    report = make_report("lost", contact=ANA)
    run_workers(report)
    page = holder_of(report).get(f"/reports/{report.public_id}/").text
    assert f"we sent to {ANA}" in page
    assert recipients.inbox_of(ANA).token not in page
    assert holder_of(report).post(f"/alerts/confirm/{report.secret}/").status_code == 404


def test_confirming_one_report_does_not_open_the_address_to_later_ones(mail):
    confirmed_report()
    for _ in range(2):
        news(make_report("lost", contact=ANA))
    send_due()
    assert [message["Subject"] for message in mail.messages] == [
        "Your report on Homeward: please confirm"
    ]


@pytest.mark.parametrize(("verified", "subject"), [(True, "archived"), (False, "confirm")])
def test_only_a_verified_address_counts_as_confirmed(mail, verified, subject):
    news(make_report("lost", contact=ANA, owner=verified_user(ANA, verified)))
    send_due()
    [message] = mail.messages
    assert subject in message["Subject"]


def test_signing_in_later_releases_what_was_held(mail):
    report = make_report("lost", contact=ANA)
    news(report)
    send_due()
    mail.messages.clear()
    gather(verified_user(ANA), [], [])
    send_due()
    [message] = mail.messages
    assert "archived" in message["Subject"]


def test_a_replaced_address_hears_no_more(mail):
    report = confirmed_report()
    lifecycle.update(report, contact=BEN)
    news(report)
    send_due()
    assert [message["To"] for message in mail.messages] == [BEN]


def test_someone_with_no_report_confirms_too_and_can_be_forgotten(mail, client):
    context = {"next": "/talk/", "report": make_report()}
    tell_address(BEN, "alerts/archived", context, key="a", language="en", topic="claim")
    send_due()
    assert link_in(mail.messages[0], "/talk/") == "http://testserver/talk/"
    client.post(link_in(mail.messages[0], "/confirm/"))
    send_due()
    assert len(mail.to(BEN)) == 2
    recipients.forget("claim")
    assert not Message.objects.exists()


def test_one_click_unsubscribes_and_a_scanner_does_not(mail):
    report, provider = confirmed_report(), Client(enforce_csrf_checks=True)
    news(report, "first")
    send_due()
    assert mail.messages[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = mail.messages[0]["List-Unsubscribe"].strip(" <>")
    assert link == link_in(mail.messages[0], "/stop/")
    provider.get(link)
    news(report, "second")
    send_due()
    assert len(mail.messages) == 2

    news(report, "written before")
    assert provider.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    news(report, "written after")
    provider.post(link, {"resume": ""})
    send_due()
    assert len(mail.messages) == 2
    news(report, "resumed")
    send_due()
    assert len(mail.messages) == 3


def test_a_shelters_member_is_told_until_they_unsubscribe(mail, client):
    shelter, member = Organisation.objects.create(name="Patas"), make_user()
    shelter.members.add(member)
    news(make_report(organisation=shelter))
    send_due()
    client.post(link_in(mail.to(member.email)[0], "/stop/"))
    news(make_report(organisation=shelter))
    send_due()
    assert len(mail.messages) == 1
