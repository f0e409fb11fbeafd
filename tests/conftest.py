import shutil
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, settings

from tests.harness.browsers import launch
from tests.harness.mail import MailReceiver
from tests.harness.needs import missing
from tests.harness.sites import Site
from webapp.services.addresses import database_url
from webapp.services.claim import claim_data_dir
from webapp.services.servers import start_servers
from webapp.services.supervisor import Supervisor

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SLOW_FIXTURES = ("site", "cluster", "own_site", "start_site", "engine", "chromium")

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def pytest_configure():
    # Otherwise each new test client lists every static file before its first request.
    django_settings.WHITENOISE_AUTOREFRESH = True
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Side by side, one process starts the shared site, and a file's tests share its fixtures."""
    groups = {
        item: "site" if "site" in item.fixturenames else f"{item.path.parent.name}.{item.path.stem}"
        for item in items
    }
    for item, group in groups.items():
        item.add_marker(pytest.mark.xdist_group(group))
    yield
    # The slowest go first, so that the processes end together.
    turns = dict.fromkeys(groups.values(), len(SLOW_FIXTURES))
    for turn, fixture in reversed(list(enumerate(SLOW_FIXTURES))):
        turns |= {groups[item]: turn for item in items if fixture in item.fixturenames}
    turns["operations.test_drill"] = 1
    items.sort(key=lambda item: turns[groups[item]])


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("the evaluation data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def engine():
    from reid_engine.engine import Engine  # Only the tests that use it pay for the import.

    return Engine()


@pytest.fixture(scope="session")
def servers():
    """Postgres and Valkey, where this process's Django and Celery expect them."""
    with claim_data_dir(), Supervisor(print) as supervisor:
        start_servers(supervisor)
        with psycopg.connect(database_url(), autocommit=True) as database:
            # Emptying the tables after a test would otherwise wait for the disk hundreds of times.
            database.execute("ALTER SYSTEM SET fsync = off")
            database.execute("SELECT pg_reload_conf()")
        yield


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django asks for this before it creates the test database."""


@pytest.fixture(autouse=True)
def _no_waiting_for_workers(request, monkeypatch):
    """None runs beside the tests' own database."""
    if "django_db_setup" in request.fixturenames or request.node.get_closest_marker("django_db"):
        monkeypatch.setattr("webapp.pages.waiting.wait_until", lambda _, is_done, __: is_done())


@contextmanager
def _sites(tmp_path_factory):
    made = []

    def start(data_dir=None, **options):
        made.append(Site(data_dir or tmp_path_factory.mktemp("site"), **options))
        return made[-1].start()

    try:
        yield start
    finally:
        for site in made:
            site.stop()
            shutil.rmtree(site.data_dir / "programs", ignore_errors=True)


@pytest.fixture(scope="session")
def site_mail():
    """What the shared site has sent."""
    with MailReceiver() as receiver:
        yield receiver


@pytest.fixture(scope="session")
def site(tmp_path_factory, site_mail):
    """One running site that all tests share, so it holds other tests' reports too."""
    with _sites(tmp_path_factory) as start:
        yield start(EMAIL_URL=site_mail.url, HOMEWARD_TRUSTED_HOSTS="localhost")


@pytest.fixture
def start_site(tmp_path_factory):
    """`start_site(HOMEWARD_DETECTOR=...)` gives a new site that stops when the test ends."""
    with _sites(tmp_path_factory) as start:
        yield start


# Not for the session: Django refuses to query while Playwright's event loop runs in this thread.
@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # The shell has no window to draw, and takes a third of the time.
        yield launch(playwright.chromium, "chromium-headless-shell")
