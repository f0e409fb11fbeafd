"""A shelter's table, through the API."""

from django.core.files.base import ContentFile

from tasks import transfers
from tasks.running import run_next
from tests.api.caller import FOUND, Caller, faults
from tests.imports.tables import load, make_shelter, stray, work, workbook
from tests.webapp.factories import photo_file
from webapp.imports.models import Import
from webapp.shelters import trust

HEADER = "Animal ID;Intake Type;Intake Date;Type;Coat\n"
ROWS = ["A1;STRAY;03/04/2024;Dog;Black\n", "A2;STRAY;05/04/2024;Cat;Grey\n"]
SKIPPED = "A3;OWNER SURRENDER;05/04/2024;Cat;White\n"


def send(api, *rows):
    table = ContentFile((HEADER + "".join(rows)).encode(), "intake.csv")
    return f"imports/{api.post('imports/', form={'table': table}, expect=201)['id']}/"


def run(api, path):
    job = api.post(path, expect=202)["job"]
    assert api.get(f"jobs/{job['id']}/")["state"] == "running"
    while run_next("test", transfers.start()):
        pass
    assert api.get(f"jobs/{job['id']}/")["state"] == "done"


def test_a_table_is_checked_imported_repeated_and_undone(api):
    path = send(api, *ROWS, SKIPPED)
    assert api.get(f"{path}preview/")["asks_day_first"]
    api.post(f"{path}start/", expect=409)
    wrong = {"columns": {"Nowhere": "colour"}}
    assert "columns" in faults(api.patch(f"{path}preview/", wrong, expect=400))
    preview = api.patch(f"{path}preview/", {"day_first": True, "columns": {"Coat": "colour"}})
    assert (preview["problem"], preview["reports"]) == ("", 2)
    api.post(f"{path}photos/", form={"photo": photo_file(name="A1.jpg")})
    run(api, f"{path}start/")
    assert (api.get(path)["created"], api.get(path)["skipped"]) == (2, 1)
    assert [note["line"] for note in api.get(f"{path}notes/")["results"] if note["skipped"]] == [4]
    [dog] = api.get("reports/", external_id="A1")["results"]
    assert (dog["date"], dog["colour"], len(dog["uploads"])) == ("2024-04-03", "Black", 1)

    again = send(api, ROWS[1])
    run(api, f"{again}start/")
    assert api.ids(f"{again}leavers/") == [dog["id"]]
    api.post(f"{again}leavers/close/")
    assert api.ids("reports/", status="closed") == [dog["id"]]
    run(api, f"{again}undo/")
    assert api.ids("reports/", status="closed") == []

    schedule = {"url": "http://trusted.test/intake.csv", "every_hours": 6}
    assert api.call("put", f"{path}schedule/", schedule)["every_hours"] == 6
    assert Import.objects.get(scheduled=True).from_partner
    api.delete(f"{path}schedule/")
    assert api.get(path)["every_hours"] is None


def test_a_test_keys_table_stays_in_its_pool(api, tester):
    path = send(tester, *ROWS)
    tester.patch(f"{path}preview/", {"day_first": True})
    run(tester, f"{path}start/")
    assert len(tester.ids("reports/")) == 2
    assert api.ids("reports/") == api.ids("imports/") == api.ids("jobs/") == []


def test_what_is_no_table_is_refused_and_a_table_can_be_discarded(api):
    assert "table" in faults(api.post("imports/", form={"table": photo_file()}, expect=400))
    assert "url" in faults(api.post("imports/", {"url": "intake.csv"}, expect=400))
    api.delete(send(api, *ROWS))
    assert api.ids("imports/") == []


def test_a_large_workbook_is_opened_by_a_job(api, monkeypatch):
    monkeypatch.setattr("webapp.imports.steps.MOST_OPENED_AT_ONCE", 0)
    book = workbook(Animals=[line.split(";") for line in (HEADER, *ROWS)])
    monkeypatch.setattr(
        "webapp.api.following.wait_until", lambda _, is_done, __: work() or is_done()
    )
    opened = api.post("imports/", form={"table": ContentFile(book, "a.xlsx")}, expect=201)
    assert api.get(f"imports/{opened['id']}/preview/")["rows"] == 2
    empty = ContentFile(workbook(Animals=[]), "a.xlsx")
    assert "table" in faults(api.post("imports/", form={"table": empty}, expect=400))
    monkeypatch.setattr("webapp.api.views.imports._OPENING_SECONDS", 0)
    sent = api.post("imports/", form={"table": ContentFile(book, "a.xlsx")}, expect=202)
    work()
    assert api.get(f"jobs/{sent['job']['id']}/")["state"] == "done"
    assert api.get(f"imports/{sent['id']}/preview/")["rows"] == 2
    Import.objects.update(file="")
    assert "restored from a backup" in api.get(f"imports/{sent['id']}/")["problem"]


def test_test_reports_and_real_ones_each_have_their_room(db, monkeypatch):
    monkeypatch.setattr(trust, "MOST_UNVERIFIED_REPORTS", 2)
    shelter = make_shelter(verified=False)
    tester = Caller(is_test=True, organisation=shelter)
    tester.create(**FOUND)
    load(shelter, stray(), stray("A2"))
    load(shelter, stray(), is_test=True, from_partner=True)
    tester.post("reports/", FOUND, expect=409)
