import pytest
from django.test import Client

from tests.harness.web import lookups, web  # noqa: F401
from tests.webapp.factories import make_matcher


@pytest.fixture
def site_without_workers(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    make_matcher()
    # Or each fork would load the views and templates, and pay for them out of its cap.
    Client().get("/")
