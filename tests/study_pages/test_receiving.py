"""Files on their way to crops, and what happens when that goes wrong."""

import io
from datetime import datetime
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from tasks import studies
from tasks.running import run_next
from tests.study_pages.herd import Eyes, add, at, coat, grouped, handlers, photo, run_worker
from webapp.jobs import queue
from webapp.jobs.models import Job, JobKind, Priority
from webapp.studies import receiving
from webapp.studies.models import Stage


def send(client, study, file, **fields):
    address, headers = at(study, "add-uploads"), {"Accept": "application/json"}
    return client.post(address, {"photo": file, **fields}, headers=headers).json()


def test_a_photo_keeps_its_folder_and_its_cameras_time_and_is_stored_once(study, manager, settings):
    settings.TIME_ZONE = "America/Sao_Paulo"
    for _ in range(2):
        assert send(manager, study, photo(1, 0), path="north/1.jpg") == {
            "onward": at(study, "uploads")
        }
    [upload] = study.uploads.all()
    assert len(list(settings.MEDIA_ROOT.glob("*/*/*"))) == 1
    assert (upload.name, upload.taken) == ("north/1.jpg", datetime(2026, 5, 1, 9, 1))
    assert "2026-05-01 09:01:00" in manager.get(at(study, "uploads")).text
    page = at(study, "upload", upload.public_id)
    manager.post(page, {"taken": "2026-06-30T23:30:00"})
    assert 'value="2026-06-30T23:30:00"' in manager.get(page).text


def test_a_zip_gives_what_it_can_and_names_the_rest(study, manager):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr("images/a.jpg", photo(1, 0).read())
        archive.writestr("images/b.jpg", b"no photo")
        archive.writestr("labels/a.txt", "0 0.5 0.5 0.5 0.5")
    problem = send(manager, study, ContentFile(content.getvalue(), "all.zip"))["problem"]
    assert problem == "images/b.jpg is not a photo or video that we can read."
    assert [upload.name for upload in study.uploads.all()] == ["images/a.jpg"]


@pytest.mark.parametrize(
    ("limit", "words"), [("UPLOADS", "holds up to"), ("BYTES_UNVERIFIED", "GB")]
)
def test_a_study_has_limits(study, manager, monkeypatch, limit, words):
    send(manager, study, photo(1, 0))
    monkeypatch.setattr(receiving, f"MOST_{limit}", 1)
    assert words in send(manager, study, photo(2, 0))["problem"]
    assert study.uploads.count() == 1


def test_a_photo_that_breaks_off_is_set_aside(study, manager):
    send(manager, study, ContentFile(photo(9, 0).read()[:3000], "torn.jpg"))
    add(study, [1], [0])
    assert grouped(study) == ["1-0"]
    torn = study.uploads.get(name="torn.jpg")
    assert "torn.jpg is cut off" in manager.get(at(study, "upload", torn.public_id)).text
    assert list(manager.get(at(study, "uploads") + "?only=failed").context["page"]) == [torn]


def run_failing(eyes):
    while Job.objects.update(due_at=timezone.now()):
        run_next("test", handlers(eyes))


def test_a_file_that_kills_workers_takes_no_other_with_it_and_can_be_sent_again(study):
    class Dying(Eyes):
        def detect(self, pictures):
            if abs(pictures[0] - coat(2)).mean() < 25:
                raise MemoryError
            return super().detect(pictures)

    for animal in (1, 2, 3):
        receiving.add_upload(study, photo(animal, 0))
    run_failing(Dying())
    assert grouped(study) == ["1-0", "3-0"]
    assert "could not work with 2-0.jpg" in study.uploads.get(state="failed").problem_message
    add(study, [2], [0])
    assert grouped(study) == ["1-0", "2-0", "3-0"]


def test_a_stage_that_keeps_failing_says_so_and_can_be_tried_again(study, manager, monkeypatch):
    receiving.add_upload(study, photo(1, 0))
    with monkeypatch.context() as patch:
        patch.setattr("tasks.study_results.build_network", None)
        run_failing(Eyes())
    assert "Comparing the markings did not work" in manager.get(at(study, "review")).text
    assert not study.uploads.filter(state="failed").exists()
    manager.post(at(study, "retry"))
    run_worker(study)
    assert grouped(study) == ["1-0"]


def test_a_waiting_person_gets_the_worker_after_one_photo(study, manager):
    for animal in (1, 2, 3, 4):
        receiving.add_upload(study, photo(animal, 0))
    assert Job.objects.get().priority == Priority.BULK

    class Interrupted(Eyes):
        def detect(self, pictures):
            queue.request(JobKind.READ_UPLOAD, 1, None, Priority.SEARCH)
            return super().detect(pictures)

    while not study.crops.exists():
        run_next("test", handlers(Interrupted()))
    assert study.crops.count() == 1
    progress = at(study, "progress") + f"?awaited={Stage.COMPARE.value}"
    assert 'value="0.250"' in manager.get(progress).text
    run_worker(study)
    assert manager.get(progress)["HX-Refresh"]
    assert len(grouped(study)) == 4


def test_a_job_outlives_its_study_harmlessly(study):
    receiving.add_upload(study, photo(1, 0))
    study_id = study.pk
    study.delete()
    studies.advance(Eyes(), [study_id], Priority.BULK)
    run_next("test", handlers())
    assert not Job.objects.exists()


def test_an_encoder_that_changes_crops_everything_again(herd):
    class Upgraded(Eyes):
        encoder_version = "eyes 2"

    before = dict(herd.crops.values_list("key", "pk"))
    receiving.add_upload(herd, photo(4, 0))
    run_worker(herd, Upgraded())
    after = dict(herd.crops.values_list("key", "pk"))
    assert all(after[key] != pk for key, pk in before.items())


def test_removing_the_last_photo_leaves_no_catalogue(study, manager):
    add(study, [1], [0])
    manager.post(at(study, "remove", study.uploads.get().public_id))
    assert manager.get(at(study, "review")).status_code == 200
    run_worker(study)
    assert "No catalogue yet" in manager.get(at(study, "review")).text
