from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.utils import timezone

from tasks.running import Handler, run_next
from tests.webapp.factories import make_report
from webapp.jobs import queue
from webapp.jobs.broker import hearing_news
from webapp.jobs.models import Job, JobKind, Priority
from webapp.jobs.waiting import check_room
from webapp.refusals import Busy
from webapp.reports import lifecycle

READ = JobKind.READ_UPLOAD


@pytest.fixture
def ask(db):
    report = make_report(animal=None)
    return lambda target, priority=Priority.BULK: queue.request(READ, target, report.pk, priority)


def drain(handler):
    while run_next("worker", {READ: handler}):
        Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_search_goes_before_bulk_work_and_is_not_batched_with_it(ask):
    for target in (1, 2, 3):
        ask(target)
    ask(4, Priority.SEARCH)
    batches = []
    drain(Handler(lambda ids, _: batches.append(ids), batch_size=2))
    assert batches[0] == [4]
    assert sorted(map(len, batches[1:])) == [1, 2]
    assert not Job.objects.exists()


def test_a_search_goes_first_where_bulk_work_pauses_and_nothing_else_does(ask):
    ask(1)
    ended = []

    def run(ids, priority):
        if ids == [1]:
            ask(2, Priority.PERSON)
            ask(3, Priority.SEARCH)
        if ids == [3]:
            ask(4, Priority.SEARCH)
        yield
        ended.extend(ids)

    drain(Handler(run))
    assert ended == [3, 1, 4, 2]


def test_an_imports_first_animal_is_finished_before_its_next_is_begun(ask):
    first = make_report()
    first.crops.update(picture="")
    ask(1)
    with lifecycle.changing(first.pk, Priority.BULK):
        pass
    assert queue.claim("worker", {READ: 1, JobKind.MASK_CROP: 1})[0].report == first


def test_asking_twice_makes_one_job_with_the_higher_priority(ask):
    ask(1)
    ask(1, Priority.SEARCH)
    ask(1)
    assert Job.objects.get().priority == Priority.SEARCH


def test_a_job_asked_for_while_it_runs_is_done_again(ask):
    ask(1)
    runs = []

    def run(ids, priority):
        runs.append(ids)
        if len(runs) == 1:
            ask(1)
            assert queue.claim("another", {READ: 1}) == []

    drain(Handler(run))
    assert runs == [[1], [1]]


def test_a_failing_target_is_set_aside_and_its_batch_still_gets_done(ask):
    for target in (1, 2, 3):
        ask(target)
    done, set_aside = [], []

    def run(ids, priority):
        if 2 in ids:
            raise RuntimeError("cannot")
        done.extend(ids)

    drain(Handler(run, set_aside.append, batch_size=3))
    assert (sorted(done), set_aside) == ([1, 3], [2])


def test_a_file_that_kills_the_worker_cannot_loop(ask):
    ask(1)
    for _ in range(queue.MOST_ATTEMPTS):
        assert queue.claim("worker", {READ: 1})
        queue.release_held_by("worker")
    set_aside = []
    drain(Handler(lambda ids, _: pytest.fail("tried again"), set_aside.append))
    assert set_aside == [1]


def test_another_worker_takes_over_only_once_the_lease_is_up(ask):
    ask(1)
    queue.claim("dead", {READ: 1})
    queue.release_held_by("another")
    assert not queue.claim("another", {READ: 1})
    Job.objects.update(due_at=timezone.now())
    assert queue.claim("another", {READ: 1})


def test_when_too_many_wait_only_a_newcomer_is_refused(ask, settings):
    settings.MOST_WAITING = 1
    ask(1)
    check_room()
    ask(2, Priority.SEARCH)
    check_room(Job.objects.first().report_id)
    with pytest.raises(Busy):
        check_room()


def test_a_waiting_person_hears_of_a_finished_job_without_looking_again_and_again(ask):
    ask(1)
    jobs = queue.claim("worker", {READ: 1})
    with hearing_news(jobs[0].report_id) as pause, ThreadPoolExecutor(1) as person:
        pause(60)
        waiting = person.submit(pause, 60)
        assert not wait([waiting], timeout=0.1).done
        queue.finish(jobs)
        assert wait([waiting], timeout=30).done
