"""Place, day and description in a ranking."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_engine.search.bands import LIKELY_FROM
from reid_engine.search.gallery import Gallery
from tests.webapp.factories import VERSION, make_report, run_match_worker, vector
from webapp.matching import matchers, rankings
from webapp.matching.models import PAGE, Match, Verdict
from webapp.matching.prior import ROW, log_prior, row_of
from webapp.matching.vectors import photos_by_report
from webapp.reports.actors import STRANGER
from webapp.reports.grid import kilometres_between
from webapp.reports.models import Report
from webapp.uploads.models import Crop, Embedding

HOME = {"latitude": -29.912, "longitude": -51.182}
FAR = {"latitude": 38.72, "longitude": -9.14}
DAY = date(2024, 5, 10)

circumstances = st.builds(
    Report,
    cell_latitude=st.none() | st.floats(-90, 90),
    cell_longitude=st.floats(-180, 180),
    date=st.none() | st.dates(),
    kind=st.sampled_from(["lost", "found"]),
)


def ranked(report):
    run_match_worker(report)
    return list(rankings.candidates_of(report, STRANGER))


def twins(kind, *details):
    """Reports that photos cannot tell apart at all."""
    reports = [make_report(kind, **fields) for fields in details]
    Embedding.objects.filter(crop__report__in=reports).update(vector=vector(1))
    return reports


def test_distance_is_measured_round_the_earth():
    assert kilometres_between((0, 179.5), (0, -179.5)) == pytest.approx(111.2, abs=0.1)
    assert kilometres_between((60, 0), (60, 1)) == pytest.approx(55.6, abs=0.1)


@given(circumstances, st.lists(circumstances, min_size=1))
def test_too_few_rivals_can_pass_a_likely_match_to_push_it_off_the_first_page(ours, theirs):
    most_gained = np.exp(np.ptp(log_prior(ours, np.array([*map(row_of, theirs)], ROW))))
    assert most_gained * (1 - LIKELY_FROM) / LIKELY_FROM < 12.51 < PAGE


def test_nearer_comes_first_and_an_unknown_place_stands_between(db):
    far, unknown, near = twins("found", FAR, {}, HOME)
    lines = ranked(make_report("lost", **HOME))
    assert [line.other for line in lines] == [near, unknown, far]
    assert lines[0].probability > lines[1].probability > lines[2].probability > 0
    assert lines[0].score > lines[1].score > lines[2].score


@pytest.mark.parametrize(("ours", "theirs", "sign"), [("lost", "found", 1), ("found", "lost", -1)])
def test_an_animal_found_before_it_was_lost_comes_last(db, ours, theirs, sign):
    days = [date.fromordinal(DAY.toordinal() + sign * gap) for gap in (-30, 200, 1)]
    before, long_after, soon = twins(theirs, *({"date": day} for day in days))
    lines = ranked(make_report(ours, date=DAY))
    assert [line.other for line in lines] == [soon, long_after, before]


def test_only_the_grid_cell_counts(db):
    twins("found", HOME, {"latitude": -29.919, "longitude": -51.189}, FAR)
    first, second, _ = ranked(make_report("lost", **HOME))
    assert first.score == second.score


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [({}, HOME), ({**HOME, "date": DAY}, {}), ({**HOME, "date": DAY}, {**FAR, "date": DAY})],
)
def test_where_place_and_day_tell_none_apart_the_ranking_is_the_engine_s(db, ours, theirs):
    found = [make_report("found", animal=number, **theirs) for number in range(6)]
    lost = make_report("lost", **ours)
    photos = photos_by_report(Crop.objects.all(), VERSION)
    gallery = Gallery(matchers.live().load_head())
    for report in found:
        gallery.put(report.pk, photos[report.pk].vectors)
    hits, lines = gallery.search(photos[lost.pk].vectors), ranked(lost)
    assert [(line.other_id, line.score) for line in lines] == [(h.key, h.score) for h in hits]
    assert [line.probability for line in lines] == pytest.approx([h.probability for h in hits])


def test_a_strong_match_from_far_away_leads_a_page_of_neighbours(db):
    for number in range(PAGE + 2):
        make_report("found", animal=100 + number, date=DAY, **HOME)
    traveller = make_report("found", date=date(2023, 1, 1), **FAR)
    best = ranked(make_report("lost", date=DAY, **HOME))[0]
    assert (best.other, best.verdict) == (traveller, Verdict.LIKELY)


def test_a_report_with_no_photo_is_in_a_list_of_its_own_in_both_directions(db):
    make_report("found", species="cat", colour="Marrom e branco", **HOME)
    far = make_report("found", colour="marrom e branco", **FAR)
    unlike = make_report("found", colour="Preto", sex="male", **HOME)
    fitting = make_report("found", animal=None, colour="BRANCO/MARRÓM", sex="female", **HOME)
    lost = make_report(
        "lost", animal=None, species="dog", colour="Marrom e branco", sex="female", **HOME
    )
    run_match_worker(lost, far, fitting)
    lines = list(rankings.described_of(lost, STRANGER))
    assert lines[0].other == fitting
    assert {line.other: bool(line.other_crop) for line in lines[1:]} == {far: True, unlike: True}
    for found in (far, fitting):
        assert [line.other for line in rankings.described_of(found, STRANGER)] == [lost]
    assert not any(rankings.candidates_of(report, STRANGER) for report in (lost, far, fitting))
    assert not Match.objects.exists()


def test_a_report_whose_photo_is_on_its_way_is_not_matched_by_description(db):
    imported = make_report("found", animal=None)
    imported.uploads.create(name="photo.jpg", sha256="0", is_video=False)
    lost = make_report("lost")
    run_match_worker(lost, imported)
    assert not lost.candidates.exists()
    assert not imported.candidates.exists()
