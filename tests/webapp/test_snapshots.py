"""A site that is large for these tests: more than three open reports."""

import math
import shutil

import pytest
from django.db import connection

from reid_engine.folders import data_dir
from reid_engine.search.head import Head
from tasks import upkeep, workers
from tasks.packing import Packing
from tests.harness.sites import wait_for
from tests.webapp.factories import VERSION, make_report, run_match_worker
from webapp.matching import matchers, snapshots
from webapp.matching.pool import Pools
from webapp.reports import lifecycle
from webapp.reports.models import Change, Status
from webapp.services.addresses import database_url

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr("webapp.matching.pool.MOST_UNPACKED", 3)
    yield
    shutil.rmtree(data_dir() / "index", ignore_errors=True)


@pytest.fixture
def found():
    make_report(animal=1, deceased=True)
    make_report(animal=1, species="cat")
    make_report(animal=None, description="A red collar")
    return [make_report(animal=animal) for animal in range(1, 6)]


def ranking(report, pools):
    run_match_worker(report, pools=pools)
    return list(report.candidates.values_list("other", "verdict", "score", "other_crop"))


def test_pgvector_and_a_snapshot_rank_as_the_exact_index_does(found, monkeypatch):
    lost = make_report("lost", species="dog")
    with monkeypatch.context() as small:
        small.setattr("webapp.matching.pool.MOST_UNPACKED", 99)
        exact = ranking(lost, Pools())
    assert (exact[0][0], len(exact)) == (found[0].pk, 6)

    pools = Pools()
    assert pools.live().gallery is None
    assert ranking(lost, pools) == exact

    snapshots.write(matchers.live())
    pools.reopen(matchers.live().pk)
    assert (pools.live().gallery.unpacked, pools.to_pack()) == (0, [])
    assert ranking(lost, pools) == exact


def test_pgvector_answers_a_search_that_names_no_kind(found):
    search, pools = make_report("", 2, Status.SEARCH), Pools()
    assert (ranking(search, pools)[0][0], pools.live().gallery) == (found[1].pk, None)


def test_every_worker_follows_the_changes_since_its_snapshot(found):
    snapshots.write(matchers.live())
    running = Pools()
    running.catch_up()
    lifecycle.close(found[0])
    lifecycle.delete(found[1])
    newcomer, search = (
        make_report(animal=1),
        make_report("lost", status=Status.SEARCH, species="dog"),
    )
    for pools in (running, Pools()):
        others = [line[0] for line in ranking(search, pools)]
        assert others[0] == newcomer.pk
        assert set(others[1:]) == {report.pk for report in found[2:]}


def test_a_snapshot_is_made_again_after_many_changes_or_a_day(found, monkeypatch):
    snapshots.write(matchers.live())
    pools = Pools()
    lifecycle.delete(found[0])
    assert not pools.live().wants_packing
    with monkeypatch.context() as later:
        later.setattr("webapp.matching.pool._SNAPSHOT_SECONDS", -1)
        assert pools.live().wants_packing
    for animal in range(4):
        make_report(animal=animal)
    assert pools.live().wants_packing


def test_a_snapshot_from_after_a_restored_backup_is_not_used(found):
    snapshots.write(matchers.live())
    Change.objects.filter(report_id=found[-1].pk).delete()
    assert snapshots.read(matchers.live()) is None


def test_a_new_head_goes_live_only_with_its_snapshot(found):
    first, pools = matchers.live(), Pools()
    upcoming = matchers.propose(first.encoder, Head(VERSION), "new")
    pools.prepare_next()
    assert (matchers.live(), pools.to_pack()) == (first, [upcoming.pk])
    snapshots.write(upcoming)
    pools.reopen(upcoming.pk)
    pools.prepare_next()
    assert matchers.live() == upcoming


@pytest.mark.django_db(transaction=True)
def test_a_damaged_snapshot_is_rebuilt_while_pgvector_answers(found, monkeypatch):
    name = connection.settings_dict["NAME"]
    monkeypatch.setenv("DATABASE_URL", database_url().replace("/homeward?", f"/{name}?"))
    snapshots.write(matchers.live())
    next((data_dir() / "index").glob("*/0/index")).write_bytes(b"damaged")
    search, pools = make_report("lost", status=Status.SEARCH, species="dog"), Pools()
    packing = Packing()

    meanwhile = ranking(search, pools)
    assert (meanwhile[0][0], pools.live().gallery) == (found[0].pk, None)
    wait_for(lambda: packing.tend(pools) or pools.live().gallery is not None, seconds=300)
    assert ranking(search, pools) == meanwhile


def test_a_worker_that_only_ever_ranks_still_tends_its_snapshots(db, monkeypatch):
    tended = []
    monkeypatch.setattr(upkeep._packing, "tend", tended.append)
    monkeypatch.setitem(upkeep._followed, "at", -math.inf)
    monkeypatch.setattr(connection, "close", lambda: None)
    monkeypatch.setattr(workers, "run_next", lambda *_: True)
    for _ in range(2):
        workers.work.apply(["match"], throw=True)
    assert tended == [workers.pools()]
