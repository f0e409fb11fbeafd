from tests.shelters.people import in_days, make_coordinator, make_shelter, take_in, url
from tests.webapp.factories import make_report, run_match_worker
from webapp.claims.models import Conversation
from webapp.matching import matches
from webapp.matching.models import Candidate, Match
from webapp.reports import lifecycle
from webapp.shelters import stays
from webapp.shelters.review import queue_of


def line(report, other, probability=0.5, verdict="possible"):
    fields = {"rank": 1, "score": 0, "look_alike": False}
    Candidate.objects.create(
        report=report, other=other, probability=probability, verdict=verdict, **fields
    )


def matched(shelter, probability=0.5, **fields):
    animal, lost = take_in(shelter, **fields), make_report("lost", None, language="es")
    line(animal, lost, probability)
    return animal, lost


def queued(organisation):
    return [(pair.ours_id, pair.theirs_id) for pair in queue_of(organisation).pairs]


def ids_of(*pairs):
    return [(ours.pk, theirs.pk) for ours, theirs in pairs]


def test_the_nearest_deadline_comes_first_and_then_the_surest():
    shelter = make_shelter(coordinator=make_coordinator())
    adopted = matched(shelter, 0.99, hold_until=in_days(0))
    stays.record_whereabouts(adopted[0], "adopted")
    none, long_past = matched(shelter, 0.9), matched(shelter, hold_until=in_days(-60))
    later, unsure = (
        matched(shelter, 0.9, hold_until=in_days(5)),
        matched(shelter, 0.2, hold_until=in_days(1)),
    )
    sure, today = (
        matched(shelter, 0.8, hold_until=in_days(1)),
        matched(shelter, 0.1, hold_until=in_days(0)),
    )
    order = ids_of(today, sure, unsure, later, long_past, none, adopted)
    assert queued(shelter) == queued(shelter.coordinator) == order


def test_each_open_pair_is_queued_once_from_either_ranking(shelter):
    both, theirs_only = matched(shelter, 0.9), (take_in(shelter), make_report("lost", None))
    line(*both[::-1], 0.8)
    line(*theirs_only[::-1], 0.7)
    line(*theirs_only, 0.01, "weak")
    in_house = take_in(shelter), make_report("lost", None, organisation=shelter)
    line(*in_house), line(*in_house[::-1])
    line(make_report("registered", None), both[0], 1, "chip")
    line(make_report("lost", None, status="draft"), both[0])
    line(both[0], take_in(make_shelter()), 1, "copy")
    matched(make_shelter())
    matches.decide(*matched(shelter), Match.State.REJECTED)
    for side in (0, 1):
        lifecycle.close(matched(shelter)[side])
    assert queued(shelter) == ids_of(both, theirs_only, in_house)


def test_a_match_is_set_aside_brought_back_and_written_about(shelter, staff):
    animal = take_in(shelter, 1, number="A77", hold_until=in_days(2), chips=["985112003456789"])
    lost = make_report("lost", 1, name="Mel", chips=animal.chips, contact="ana@example.org")
    run_match_worker(lost)
    page = staff.get(url("review", shelter), {"at": "9", "undo": "é-/"}).text
    assert all(words in page for words in ("Same microchip", "Mel", "number with us is A77"))
    assert "ana@example.org" not in page

    decide = url("decide", shelter, animal, lost)
    page = staff.post(decide, follow=True).text
    assert "No matches are waiting" in page
    assert f'action="{decide}' in page
    staff.post(decide, {"undo": ""})
    run_match_worker()
    assert "Write a few words" in staff.post(url("write", shelter, animal, lost), follow=True).text
    assert queued(shelter) == ids_of((animal, lost))

    staff.post(url("write", shelter, animal, lost), {"text": "Is this Mel?"})
    assert Conversation.objects.get(lost=lost, found=animal).messages.get().text == "Is this Mel?"
    assert queued(shelter) == []


def test_no_ready_made_message_tells_of_a_death_or_a_seizure(shelter, staff):
    matched(shelter, deceased=True), matched(shelter, visibility="private")
    for at in (1, 2):
        page = staff.get(url("review", shelter), {"at": at}).text
        assert "Yes, it may be" in page
        assert "<textarea" not in page
