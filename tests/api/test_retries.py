"""What is kept for a retry holds nothing that a person may delete."""

from django.core.files.base import ContentFile

from tests.api.caller import LOST
from tests.webapp.factories import photo_file
from webapp.api.views import search
from webapp.claims.models import Message
from webapp.partners.models import Receipt
from webapp.reports.models import Report


def sender(api, method, path, *body, **options):
    """Sends the request, and then again each time that the result is called."""

    def send(**other):
        headers = {"Idempotency-Key": f"{method} {path}"}
        return api.call(method, path, *body, headers=headers, **options | other)

    first = send()
    assert send() == first
    return first, send


def is_kept(text):
    assert Receipt.objects.exists()
    return Receipt.objects.filter(body__contains=text).exists()


def test_a_detail_that_was_taken_away_is_not_shown_again(api):
    first, again = sender(api, "post", "reports/", LOST | {"contact": "a@b.org"}, expect=201)
    path = f"reports/{first['report']['id']}/"
    sender(api, "post", f"{path}reunion/")
    assert not is_kept("a@b.org")
    api.patch(path, {"contact": ""})
    assert (again()["outcome"], again()["report"]["contact"]) == ("created", "")
    assert sender(api, "delete", path, expect=204)[0] is None
    again(expect=404)
    assert not Report.objects.exists()


def test_a_message_goes_with_its_claim_and_a_number_when_it_is_hidden(api, rival):
    lost, found = api.report("lost"), rival.report("found")
    claim = {"report": lost.public_id, "other_report": found.public_id, "text": "Scar on ear"}
    path = f"claims/{sender(api, 'post', 'claims/', claim, expect=201)[0]['id']}/"
    first, again = sender(api, "post", f"{path}messages/", {"phone": "+15625550100"}, expect=201)
    assert "555" in first["text"]
    assert not is_kept("Scar") and not is_kept(first["text"])
    api.post(f"{path}actions/", {"action": "hide-phone"})
    assert (again()["text"], Message.objects.count()) == ("", 2)
    rival.delete(f"reports/{found.public_id}/")
    again(expect=404)


def test_nor_is_an_uploads_address_a_webhooks_secret_or_a_tables_cell_kept(api):
    photos = {"photo_urls": ["http://trusted.test/ana-at-home.jpg"]}
    sender(api, "post", f"reports/{api.report('lost').public_id}/uploads/", photos, expect=202)
    webhook, _ = sender(api, "post", "webhooks/", {"url": "http://trusted.test/2"}, expect=201)
    table = ContentFile(b"ID,Species,Owner phone\nA1,Dog,555-0100", "a.csv")
    path = f"imports/{api.post('imports/', form={'table': table}, expect=201)['id']}/preview/"
    assert "555-0100" in str(sender(api, "patch", path, {"day_first": True})[0])
    assert not any(map(is_kept, ["ana-at-home", webhook["secret"], "555-0100"]))


def test_a_search_and_a_comparison_keep_nothing(api, monkeypatch):
    monkeypatch.setattr(search, "WAIT_SECONDS", 0)
    api.post("search/", form={"photo": photo_file()}, headers={"Idempotency-Key": "1"}, expect=202)
    pair = {"report": api.report("lost").public_id, "other_report": api.report("found").public_id}
    sender(api, "post", "verify/", pair)
    assert not Receipt.objects.exists()
