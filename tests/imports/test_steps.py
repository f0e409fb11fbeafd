"""The preview, the remembered mapping, photos, schedules and erasing the file."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.utils import timezone

from tests.harness.web import answer, lookups, web  # noqa: F401
from tests.imports.tables import (
    HEADER,
    begin,
    finish,
    load,
    make_shelter,
    stray,
    undo,
    work,
    workbook,
)
from tests.shelters.people import member_of
from tests.webapp.factories import photo_file
from webapp.imports import schedules, steps, upkeep
from webapp.imports.models import Import, Layout
from webapp.imports.photos import add_photo
from webapp.imports.previews import preview
from webapp.imports.views.access import address_of
from webapp.jobs.models import JobKind
from webapp.refusals import Refusal
from webapp.reports.models import Report
from webapp.uploads.models import Upload

pytestmark = pytest.mark.django_db
WITH_PHOTOS = f"{HEADER},Photo"


@pytest.fixture
def shelter():
    return make_shelter()


@pytest.fixture
def server(request):
    request.getfixturevalue("lookups")
    return request.getfixturevalue("web")


def test_the_preview_counts_what_the_import_then_does(shelter):
    rows = [stray(), stray(), stray("A2", intake="XYZ"), stray("A3", intake="OWNER SUR")]
    table_import = begin(shelter, *(f"{row},555" for row in rows), header=f"{HEADER},Owner phone")
    shown = preview(table_import)
    assert (shown.unmapped, shown.staff_only) == (["Owner phone"], 1)
    assert [(v.text, v.meaning, v.is_known) for v in shown.values["intake"]] == [
        ("STRAY", "found", True),
        ("XYZ", "private", False),
        ("OWNER SUR", "surrender", True),
    ]
    finish(table_import)
    assert (shown.reports, table_import.created, table_import.skipped) == (2, 2, 2)
    assert {row.message for row in table_import.notes} == {words for words, _ in shown.skipped}


def test_a_workbook_is_imported(shelter):
    book = workbook(Animals=[HEADER.split(","), stray(name="Zoé").split(",")])
    finish(steps.begin(shelter, None, ContentFile(book, "animals.xlsx")))
    assert Report.objects.get().name == "Zoé"


@pytest.fixture
def large_workbook(shelter, monkeypatch):
    monkeypatch.setattr(steps, "MOST_OPENED_AT_ONCE", 0)

    def send(*rows):
        book = workbook(Animals=[row.split(",") for row in rows])
        return steps.begin(shelter, None, ContentFile(book, "animals.xlsx"))

    return send


def test_a_large_workbook_is_opened_by_the_worker_and_not_kept(
    large_workbook, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("webapp.jobs.queue.wake", lambda *_: None)
    good, empty = large_workbook(HEADER, stray(name="Zoé")), large_workbook("")
    sent = [Path(one.file.path) for one in (good, empty)]
    with pytest.raises(Refusal, match="still being opened"):
        preview(good)
    with django_capture_on_commit_callbacks(execute=True):
        assert (work(good).state, work(empty).problem) == ("preview", "The file is empty.")
    assert not any(path.exists() for path in sent)
    finish(good)
    assert Report.objects.get().name == "Zoé"


def test_a_table_that_a_backup_left_out_says_so(shelter, large_workbook):
    unstarted, unread, unopened = begin(shelter, stray()), begin(shelter, stray()), large_workbook()
    steps.start(unread)
    Import.objects.update(file="")
    assert "restored from a backup" in member_of(shelter).get(address_of(unstarted)).text
    for table_import in map(work, (unstarted, unread, unopened)):
        assert (table_import.state, table_import.problem) == ("failed", steps.why_lost())


def test_corrections_are_remembered_for_that_shelter_and_header(shelter):
    header = "Animal ID,Species,Intake Type,Intake Date,Called"
    first = begin(shelter, "A1,DOG,ZZ,03/04/2024,Rex", header=header)
    with pytest.raises(Refusal, match="03/04/2024"):
        steps.start(first)
    steps.revise(first, {"Called": "name"}, {"intake": {"ZZ": "found"}}, day_first=True)
    finish(first)
    load(shelter, "A2,DOG,zz,05/06/2024,Max", header=header.upper())
    second = Report.objects.get(external_id="A2")
    assert (second.name, second.is_listed, str(second.date)) == ("Max", True, "2024-06-05")
    elsewhere = preview(begin(make_shelter("Other"), "A1,DOG,ZZ,03/04/2024,Rex", header=header))
    assert elsewhere.problem and elsewhere.unmapped == ["Called"]


@pytest.mark.parametrize(
    "change",
    [
        {"columns": {"Nope": "name"}},
        {"columns": {"Name": "affixes"}},
        {"columns": {"Name": "sex", "Species": "sex"}},
        {"values": {"intake": {"STRAY": "dog"}}},
        {"values": {"name": {"Rex": "dog"}}},
        {"intake": "registered"},
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(shelter, change):
    with pytest.raises(Refusal):
        steps.revise(begin(shelter, stray()), **change)


def test_nothing_of_an_unmapped_column_outlives_the_import(
    shelter, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("webapp.jobs.queue.wake", lambda *_: None)
    rows = [f"{stray()},555-0100", f"{stray('A2', intake='OWNER SUR', name='Given')},555-0100"]
    started, forgotten, stuck = (begin(shelter, *rows, header=f"{HEADER},Phone") for _ in range(3))
    add_photo(forgotten, photo_file())
    files = [*(i.file for i in (started, forgotten, stuck)), forgotten.photos.get().file]
    paths = [Path(file.path) for file in files]
    with django_capture_on_commit_callbacks(execute=True):
        finish(started)
        steps.start(stuck)
        upkeep.delete_expired()
    assert [path.exists() for path in paths] == [False, True, True, True]
    with django_capture_on_commit_callbacks(execute=True):
        Import.objects.update(created_at=timezone.now() - timedelta(hours=23, minutes=1))
        upkeep.delete_expired()
    assert not any(path.exists() for path in paths)
    stored = str([list(model.objects.values()) for model in apps.get_models()])
    assert "A1" in stored and "555-0100" not in stored and "Given" not in stored


def test_photos_go_to_their_animals_once_and_a_removed_one_stays_away(shelter):
    rows = [f"{stray()},rex.jpg", f"{stray('A2')},", f"{stray('A3')},gone.jpg"]

    def send():
        table_import = begin(shelter, *rows, header=WITH_PHOTOS)
        for seed, name in enumerate(["x/Rex.JPG", "A2_1.jpg", "nobody.jpg"]):
            add_photo(table_import, photo_file(seed, name))
        assert preview(table_import).missing_photos == ["gone.jpg"]
        return finish(table_import)

    first = send()
    assert set(Upload.objects.values_list("report__external_id", "name")) == {
        ("A1", "x/Rex.JPG"),
        ("A2", "A2_1.jpg"),
    }
    assert [(row.line, row.reasons) for row in first.notes] == [(4, ["missing_photo"])]
    assert not first.photos.exists()
    Upload.objects.filter(name="A2_1.jpg").delete()
    assert (send().unchanged, Upload.objects.count()) == (3, 1)
    assert (undo(first).kept, Upload.objects.count()) == (0, 0)


def test_a_photo_is_fetched_only_for_an_open_report_and_undo_removes_it(shelter, server):
    load(shelter, stray())
    url = server.url("trusted.test", "/1.jpg")
    rows = [f"{stray()},{url}", f"{stray('A2', outcome='RTO', left=1)},{url}"]
    server.answers += [answer(404), answer(200, photo_file().read())]
    first = load(shelter, *rows, header=WITH_PHOTOS)
    for _ in range(2):
        work(kinds=[JobKind.FETCH_UPLOAD])
        assert load(shelter, *rows, header=WITH_PHOTOS).unchanged == 2
    assert (len(server.requests), bool(Upload.objects.get().sha256)) == (2, True)
    undo(first)
    assert (Report.objects.get().external_id, Upload.objects.count()) == ("A1", 0)


def test_a_schedule_imports_when_due_and_waits_for_a_person_if_the_columns_change(shelter, server):
    def serve(*lines, status=200):
        server.answers.append(answer(status, "\n".join(lines).encode()))

    def next_run():
        Layout.objects.exclude(url="").update(next_at=timezone.now())
        schedules.start_due()
        return work(Import.objects.first())

    url = server.url("trusted.test", "/animals.csv?key=secret")
    serve(HEADER, stray())
    first = work(steps.begin_from_url(shelter, None, url))
    assert (first.state, first.name) == ("preview", "animals.csv")
    layout = finish(first).layout
    serve(HEADER, stray(), stray("A2"))
    schedules.schedule(layout, url, 6)
    work()
    schedules.start_due()
    assert (Report.objects.count(), Import.objects.count()) == (2, 2)

    serve(status=403)
    assert "403" in next_run().problem
    serve(f"{HEADER},New", stray("A3"))
    waiting = next_run()
    assert (waiting.state, "columns have changed" in waiting.problem) == ("preview", True)
    assert Report.objects.count() == 2
    finish(waiting)
    for _ in range(3):
        serve(f"{HEADER},New", stray("A3"))
        assert next_run().unchanged == 1
    assert Import.objects.count() == 4
    schedules.unschedule(layout)
    assert not Layout.objects.exclude(next_at=None).exists()


def test_an_address_that_is_not_public_is_not_fetched(shelter, server):
    refused = work(steps.begin_from_url(shelter, None, server.url("inside.test")))
    assert (refused.state, server.requests) == ("failed", [])
    with pytest.raises(Refusal):
        steps.begin_from_url(shelter, None, "animals.csv")
