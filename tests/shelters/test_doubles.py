import pytest

from tests.claims.people import Person, report_of
from tests.shelters.people import make_coordinator, make_shelter, member_of, page_of, take_in, url
from tests.webapp.factories import add_crop, make_report, run_match_worker
from webapp.claims.models import Reunion
from webapp.matching.rankings import candidates_of
from webapp.reports import lifecycle
from webapp.reports.actors import STRANGER
from webapp.reports.models import Report
from webapp.shelters.models import Double

CHIP = ["985112003456789"]


def offered(one, other):
    run_match_worker(other, one)
    return Double.objects.get(first=one, second=other)


def test_a_double_is_noticed_by_photos_copy_chip_or_number(shelter):
    crowd = [take_in(shelter, 100 + number) for number in range(12)]
    pairs = {
        "photos": (take_in(shelter, 1), take_in(make_shelter(), 1)),
        "copy": (take_in(shelter, 2, picture=2), take_in(shelter, 2, picture=2)),
        "chip": (take_in(shelter, chips=CHIP), take_in(make_shelter(), chips=CHIP)),
        "number": (take_in(shelter, number="7"), take_in(shelter, number="7")),
    }
    crowd.append(take_in(make_shelter(), number="7"))
    crowd += [take_in(shelter, chips=["000000000"]) for _ in range(5)]
    run_match_worker(*crowd, *(later for _, later in pairs.values()))
    assert {double.reason: tuple(double.reports) for double in Double.objects.all()} == pairs
    assert Double.objects.count() == len(pairs)


def test_an_unanswered_offer_goes_with_a_closed_report_and_comes_back_with_it(shelter):
    one, other = take_in(shelter, number="7"), take_in(shelter, number="7")
    offered(one, other)
    for change, offers in ((lifecycle.close, 0), (lifecycle.reopen, 1)):
        change(other)
        run_match_worker()
        assert Double.objects.count() == offers


@pytest.mark.parametrize(
    ("shelter_fields", "fields"),
    [({"verified": False}, {}), ({"kind": "partner"}, {}), ({}, {"visibility": "private"})],
)
def test_no_offer_reaches_the_untrusted_or_gives_away_a_private_animal(
    shelter, shelter_fields, fields
):
    one = take_in(shelter, 1, picture=1, chips=CHIP, **fields)
    other = take_in(make_shelter(**shelter_fields), 1, picture=1, chips=CHIP, **fields)
    run_match_worker(one, other, make_report("found", 1, picture=1, chips=CHIP))
    assert not Double.objects.exists()


def test_a_merge_gathers_both_and_undoing_it_keeps_later_edits(client, shelter, staff):
    kept = take_in(shelter, 1, picture=1, number="7", breed="Beagle")
    details = {"breed": "Hound", "name": "Mel", "colour": "Tan", "chips": CHIP}
    dropped = take_in(shelter, 1, picture=1, number="7", **details)
    add_crop(dropped, 2)
    settle = url("settle", shelter, offered(kept, dropped).pk)
    assert "listed twice?" in staff.get(url("doubles", shelter)).text
    for keep in (kept, kept, dropped):
        staff.post(settle, {"keep": keep.public_id})

    merged = Report.objects.listed().get()
    assert (merged, merged.breed, merged.name, merged.chips) == (kept, "Beagle", "Mel", CHIP)
    assert (merged.crops.listed().count(), dropped.crops.count()) == (2, 2)
    assert client.get(page_of(dropped)).url == page_of(kept)
    assert "merged into another" in staff.get(url("animal", shelter, dropped)).text
    search = make_report("lost", 2)
    run_match_worker(search)
    assert candidates_of(search, STRANGER).get().other_crop == merged.crops.last()

    lifecycle.update(kept, colour="Brown")
    for _ in range(2):
        staff.post(settle, {"undo": ""})
    kept, dropped = Report.objects.listed().filter(kind="found").order_by("pk")
    assert (kept.name, kept.colour, kept.chips, kept.crops.count()) == ("", "Brown", [], 1)
    assert {name: getattr(dropped, name) for name in details} == details
    assert all(
        client.get(f"/crops/{c.public_id}/picture.jpg").streaming for c in dropped.crops.all()
    )
    assert [line.kind for line in kept.stay.history.all()] == ["arrived", "merged", "unmerged"]


def test_two_shelters_must_agree_on_the_same_record(shelter, staff):
    other = make_shelter()
    theirs, ours = take_in(other, chips=CHIP, kennel="K-19"), take_in(shelter, chips=CHIP)
    double, colleague = offered(theirs, ours), member_of(other)
    assert "K-19" not in staff.get(url("doubles", shelter)).text
    for _ in range(2):
        staff.post(url("settle", shelter, double.pk), {"keep": ours.public_id})
    assert "Waiting for the other shelter" in staff.get(url("doubles", shelter)).text
    assert (
        "Patas Unidas has agreed to keep the record of Patas"
        in colleague.get(url("doubles", other)).text
    )
    colleague.post(url("settle", other, double.pk), {"keep": theirs.public_id})
    assert Report.objects.listed().count() == 2
    staff.post(url("settle", shelter, double.pk), {"keep": theirs.public_id})
    assert list(Report.objects.listed()) == [theirs]
    staff.post(f"{page_of(ours)}reopen/")
    assert (Report.objects.listed().count(), Double.objects.get().state) == (2, "offered")


def test_a_coordinator_merges_alone_unless_one_has_changed():
    coordinator = make_coordinator()
    gym, school = (make_shelter(coordinator=coordinator, verified=False) for _ in range(2))
    one, other, chief = (
        take_in(gym, chips=CHIP),
        take_in(school, chips=CHIP),
        member_of(coordinator),
    )
    settle = url("settle", coordinator, offered(one, other).pk)
    chief.post(settle, {"dismiss": ""})
    assert offered(one, other).state == "dismissed"
    chief.post(settle, {"undo": ""})
    lifecycle.update(other, visibility="private")
    assert "no longer be merged" in chief.post(settle, {"keep": one.public_id}, follow=True).text
    lifecycle.update(other, visibility="public")
    chief.post(settle, {"keep": one.public_id})
    assert list(Report.objects.listed()) == [one]


def test_a_reunion_agreed_about_the_dropped_record_closes_the_kept_one(shelter, staff):
    kept, dropped = (take_in(shelter, 1, picture=1) for _ in range(2))
    guardian = Person(report_of("lost", "ana@example.org"))
    guardian.claim(dropped)
    staff.post(url("settle", shelter, offered(kept, dropped).pk), {"keep": kept.public_id})
    guardian.press("home")
    staff.post(guardian.url.replace("guardian", "finder") + "act/", {"action": "home"})
    assert Reunion.objects.exists()
    assert not Report.objects.listed().exists()
