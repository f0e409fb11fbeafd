import pytest
from django.core.files.base import ContentFile

from tests.webapp.factories import make_report, photo_file
from webapp.jobs.models import JobKind, Priority
from webapp.refusals import Refusal
from webapp.reports.lifecycle import changing
from webapp.reports.models import Status
from webapp.uploads import crops, receiving
from webapp.uploads.receiving import MOST_UPLOADS, add_upload, remove_upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def draft():
    return make_report(animal=None, status=Status.DRAFT)


def test_a_retried_upload_is_stored_once(draft):
    assert add_upload(draft, photo_file(1)) == add_upload(draft, photo_file(1))
    assert (draft.uploads.count(), draft.jobs.count()) == (1, 1)


def test_the_senders_file_name_never_reaches_the_disk(draft):
    upload = add_upload(draft, photo_file(name="call 555 0100.jpg"))
    assert "555 0100" not in upload.file.path


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"hello", "is not a photo")])
def test_a_bad_file_is_named_with_its_cause(draft, content, cause):
    with pytest.raises(Refusal, match=f"rex.jpg {cause}"):
        add_upload(draft, ContentFile(content, "rex.jpg"))


def test_the_eleventh_photo_is_left_out_by_name(draft):
    for seed in range(MOST_UPLOADS):
        add_upload(draft, photo_file(seed))
    with pytest.raises(Refusal, match=r"last\.jpg was left out"):
        add_upload(draft, photo_file(99, "last.jpg"))
    assert draft.uploads.count() == MOST_UPLOADS


def test_a_published_report_keeps_its_last_photo():
    with pytest.raises(Refusal, match="needs a photo"):
        remove_upload(make_report().uploads.get())


def test_choosing_another_animal_replaces_the_crop_and_its_public_picture():
    report = make_report()
    crops.choose_box(report.uploads.get(), (0.5, 0.5, 1.0, 1.0))
    crop = report.crops.get()
    assert (crop.box, crop.picture.name, crop.embeddings.count()) == ([0.5, 0.5, 1, 1], "", 0)
    asked = set(report.jobs.filter(target=crop.pk).values_list("kind", flat=True))
    assert asked >= {JobKind.EMBED_CROP, JobKind.MASK_CROP}


@pytest.mark.parametrize("box", [(0.5, 0.5, 0.4, 0.9), (0, 0, 1, 1.2), (0, 0, float("nan"), 1)])
def test_an_impossible_box_is_refused(box):
    with pytest.raises(Refusal):
        crops.choose_box(make_report().uploads.get(), box)


def test_a_described_report_can_take_back_its_only_photo(client):
    report = make_report(description="A red collar")
    client.get(f"/reports/{report.public_id}/link/{report.secret}/")
    client.post(f"/uploads/{report.uploads.get().public_id}/remove/")
    assert (report.uploads.count(), report.has_photo) == (0, False)


def test_bulk_work_is_ranked_only_when_its_last_file_is_done_or_has_failed():
    report = make_report()
    crop = report.crops.get()
    report.crops.update(picture="")
    waiting = report.uploads.create(name="late.jpg", sha256="late", is_video=False)

    def is_asked_for():
        return report.jobs.filter(kind=JobKind.RANK_REPORT).exists()

    with changing(report.pk, Priority.BULK):
        pass
    receiving.fail(waiting.pk, "empty")
    assert not is_asked_for()
    crops.fail(crop.pk)
    assert is_asked_for()
