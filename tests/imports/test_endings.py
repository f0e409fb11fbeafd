"""Rows that end a report other than by its own outcome column."""

from importlib import import_module

import pytest
from django.apps import apps

from tests.imports.tables import ago, begin, load, make_shelter, read, stray, undo
from tests.shelters.people import member_of, take_in
from webapp.imports.facts import checksum
from webapp.imports.leavers import leavers
from webapp.imports.models import Record
from webapp.imports.previews import preview
from webapp.reports.changes import changes_after, latest_position
from webapp.reports.models import Report
from webapp.shelters import merges
from webapp.shelters.models import Double

pytestmark = pytest.mark.django_db
MIXED = "ID,Species,Status,Date"


@pytest.fixture
def shelter():
    return make_shelter()


def listed(*statuses, day=10):
    return [f"A{n},Dog,{status},{ago(day)}" for n, status in enumerate(statuses)]


def standing():
    return list(Report.objects.order_by("external_id").values_list("kind", "status", "visibility"))


@pytest.mark.parametrize("word", ["Reunited", "RTO", "Back home", "Resolved", "Reencontrado"])
@pytest.mark.parametrize("home", [1, 12])
def test_an_animal_that_is_home_makes_no_report_however_many_are(tmp_path, word, home):
    found = read(tmp_path, "\n".join([MIXED, *listed("Lost", "Found", *[word] * home)]))
    assert [(r["kind"], r["visibility"]) for r in found["reports"]] == [
        ("lost", "public"),
        ("found", "public"),
    ]
    assert [row["code"] for row in found["skipped"]] == ["home"] * home


@pytest.mark.parametrize("day", [40, 1])
def test_a_status_that_turns_into_an_ending_ends_the_report(shelter, day):
    load(shelter, *listed("Lost", "Found", "Found", "Lost", "Lost", day=40), header=MIXED)
    before = standing()
    rows = listed("Reunited", "Reunited", "Adopted", "Deceased", day=day)
    rows += listed(*["Lost"] * 5, "Reunited", day=40)[4:]
    ending = load(shelter, *rows, header=MIXED)
    assert (ending.created, ending.updated, ending.skipped) == (0, 4, 1)
    assert [status for _, status, _ in standing()] == ["closed", "closed", "open", "closed", "open"]
    adopted = Report.objects.get(external_id="A2")
    assert (adopted.stay.whereabouts, adopted.is_listed, adopted.date) == ("adopted", True, ago(40))
    assert load(shelter, *rows, header=MIXED).unchanged == 5
    undo(ending)
    assert standing() == before


def test_a_status_may_say_both_how_it_began_and_how_it_ended(shelter):
    rows = listed("Lost - reunited", "Found", "Returned", "Adopted")
    assert preview(begin(shelter, *rows, header=MIXED)).closed == 1
    load(shelter, *rows, header=MIXED)
    assert standing()[0] == ("lost", "closed", "public")
    assert Report.objects.get(external_id="A3").stay.whereabouts == "adopted"


def merge(dropped, kept):
    first, second = sorted([dropped, kept], key=lambda report: report.pk)
    user = member_of(kept.organisation).user
    dropped.organisation.members.add(user)
    assert merges.agree(Double.objects.create(first=first, second=second), dropped, user)


@pytest.mark.parametrize("kept_id", ["A0", "A2", None])
@pytest.mark.parametrize(
    ("outcome", "status", "whereabouts"),
    [("RTO", "closed", "returned"), ("DIED", "open", "died"), ("DUPLICATE", "open", "in_care")],
)
def test_the_outcome_of_a_merged_record_is_that_of_the_kept_one(
    shelter, monkeypatch, kept_id, outcome, status, whereabouts
):
    """The kept one comes in the same batch, in a later one, or in no table."""
    monkeypatch.setattr("webapp.imports.applying.ROWS_AT_ONCE", 2 if kept_id == "A0" else 1)
    others = [stray(kept_id)] if kept_id else []
    load(shelter, stray("A1"), *others)
    kept = Report.objects.get(external_id=kept_id) if kept_id else take_in(shelter, date=ago(9))
    merge(Report.objects.get(external_id="A1"), kept)

    rows = [stray("A1", outcome=outcome, left=1), *others]
    ending = load(shelter, *rows)
    kept = Report.objects.get(pk=kept.pk)
    assert (kept.status, kept.stay.whereabouts) == (status, whereabouts)
    assert (kept.deceased, bool(ending.updated)) == (outcome == "DIED", outcome != "DUPLICATE")
    assert not load(shelter, *rows).effects.exists()
    if ending.can_undo:
        undo(ending)
    assert Report.objects.listed().get(stay__whereabouts="in_care") == kept


def test_a_table_closes_no_other_shelters_report_but_says_so(shelter):
    load(shelter, stray())
    kept = take_in(make_shelter("Other"), date=ago(9))
    merge(Report.objects.get(external_id="A1"), kept)
    ending = load(shelter, stray(outcome="RTO", left=1))
    assert [row.reasons for row in ending.notes] == [["merged_away"]]
    assert Report.objects.listed().get() == kept


def test_a_lost_pet_that_is_now_listed_as_found_is_offered_for_closing(shelter):
    load(shelter, *listed("Lost", "Lost", "Found", "Found"), header=MIXED)
    later = load(shelter, *listed("Found", "Lost", "Found", "Surrender"), header=MIXED)
    assert [(report.external_id, report.kind) for report in leavers(later)] == [("A0", "lost")]


def test_an_animal_is_still_listed_by_the_id_of_the_record_that_was_merged_away(shelter):
    rows = listed("Stray", "Stray", "Stray")
    load(shelter, *rows, header=MIXED)
    kept, dropped, _other = Report.objects.order_by("external_id")
    merge(dropped, kept)
    assert not leavers(load(shelter, *rows[1:], header=MIXED))
    assert list(leavers(load(shelter, rows[2], header=MIXED))) == [kept]


def test_an_id_is_the_same_with_a_point_also_if_it_was_stored_so(shelter):
    load(shelter, stray("1001"))
    written, position = Record.objects.get().written, latest_position()
    Record.objects.update(written=written | {"external_id": checksum(["1001.0"])})
    for model in (Record, Report):
        model.objects.update(external_id="1001.0")
    import_module("webapp.imports.migrations.0002_ids_without_a_point").rename(apps, None)
    assert Record.objects.get().written == written
    assert [change.external_id for change in changes_after(position, 9)] == ["1001"]
    assert [load(shelter, stray(number)).unchanged for number in ("1001.0", "1001")] == [1, 1]
