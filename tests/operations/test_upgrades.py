"""`released/` holds a backup that each release took of a small site with made-up pictures."""

import shutil
import sys
from pathlib import Path

import psycopg
import pytest

from tests.harness.sites import Site
from webapp.backups.folders import Manifest
from webapp.services.addresses import broker_url, database_url

MANAGE = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))
USE_IT = """
from django.test import Client
from webapp.matching.pool import Pools
from webapp.matching.ranker import rank

lost, browser = Report.objects.get(name="Rex"), Client(SERVER_NAME="localhost")
rank(Pools().live(), lost, 0)
assert lost.candidates.get(verdict="chip").other.external_id == "found-1"
browser.force_login(User.objects.get())
study = f"/studies/{Study.objects.get().public_id}/"
picture = f"/crops/{lost.crops.get().public_id}/picture.jpg"
for path in (f"/reports/{lost.public_id}/", picture, f"{study}individuals/", f"{study}review/"):
    assert browser.get(path).status_code == 200, path
assert browser.get("/reports/").text.count("Eugene") >= 2
"""


def contents(url, manifest):
    with psycopg.connect(url) as database:
        query = 'SELECT ROW("{}")::text FROM {}'.format
        return {
            table: set(database.execute(query('", "'.join(columns), table)))
            for table, columns in manifest.columns.items()
        }


@pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("released/*.zip")), ids=lambda path: path.stem
)
def test_what_a_release_stored_opens_whole(servers, tmp_path, release):
    shutil.unpack_archive(release, tmp_path / "backup")
    manifest, name = Manifest.read(tmp_path / "backup"), f"v{release.stem.replace('.', '_')}"
    with psycopg.connect(database_url(), autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    url = database_url().replace("/homeward?", f"/{name}?")
    outside = {"DATABASE_URL": url, "BROKER_URL": broker_url()}
    Site(tmp_path / "site", **outside).run("restore", tmp_path / "backup")
    before = contents(url, manifest)

    manage = Site(tmp_path / "site", MANAGE, **outside).run
    manage("migrate", "--skip-checks")
    after = contents(url, manifest)
    assert before["reports_report"]
    assert [table for table in before if before[table] - after[table]] == []
    manage("shell", "-c", USE_IT)
