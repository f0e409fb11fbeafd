from contextlib import suppress

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from webapp.reports.models import Report
from webapp.storage import strays
from webapp.uploads.models import Upload


@pytest.fixture(autouse=True)
def _own_folder(db, monkeypatch, tmp_path):
    monkeypatch.setenv("HOMEWARD_DATA_DIR", str(tmp_path))


def store():
    """No test's transaction commits, just as when a process dies before it hears of that."""
    content = ContentFile(b"photo", "photo")
    return Upload.objects.create(report=Report.objects.create(), is_video=False, file=content)


def test_a_file_goes_only_once_it_is_sure_that_no_row_names_it(monkeypatch):
    kept, deleted, spared = store(), store(), store()
    deleted.delete()
    with suppress(ZeroDivisionError), transaction.atomic():
        Upload.objects.filter(pk=spared.pk).delete()
        rolled_back = store()
        raise ZeroDivisionError
    unnoted = default_storage.save("uploads/of/another-database", ContentFile(b"photo"))
    names = [kept.file.name, spared.file.name, unnoted, deleted.file.name, rolled_back.file.name]

    strays.sweep()
    assert all(map(default_storage.exists, names))
    monkeypatch.setattr(strays, "SETTLED_SECONDS", -1)
    strays.sweep()
    assert list(map(default_storage.exists, names)) == [True, True, True, False, False]


def test_a_commit_leaves_nothing_to_sweep(django_capture_on_commit_callbacks, tmp_path):
    with django_capture_on_commit_callbacks(execute=True):
        upload = store()
        assert len(list(tmp_path.glob("unsettled/*"))) == 1
    with django_capture_on_commit_callbacks(execute=True):
        upload.delete()
    assert not list(tmp_path.glob("unsettled/*"))
