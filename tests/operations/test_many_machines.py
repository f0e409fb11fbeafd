"""Two web servers and two workers of each kind behind a proxy, then one machine from its backup."""

import json
import re
import shutil
import sys

import httpx
import psycopg
import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.cluster import ROOT, TOKEN, Cluster, answers, authority_of, free_ports
from tests.harness.sites import Site, wait_for
from tests.media.slideshows import slideshow
from webapp.moderation.limits import SEARCH


@pytest.fixture(scope="module")
def dogs(shared_data):
    return [sorted(dog.iterdir()) for dog in sorted((shared_data / "pets/dog").iterdir())[:90:30]]


@pytest.fixture(scope="module")
def cluster(servers, tmp_path_factory, dogs):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        (cluster.folder / "found").mkdir()
        for number, photos in enumerate(dogs):
            shutil.copy(photos[0], cluster.folder / "found" / f"{number}.jpg")
        cluster.start().run("import", cluster.folder / "found", "--kind", "found")
        yield cluster


def search(url, authority, file, **options):
    files = {"photo": (file.name, file.read_bytes())}
    return requests.post(f"{url}/api/v1/search/", files=files, verify=authority, **options)


def visitor(url, authority):
    """A browser that has been to the home page, and posts forms as it would."""
    browser = requests.Session()
    browser.headers["Origin"] = url
    browser.headers["X-CSRFToken"] = browser.get(url, verify=authority).cookies["csrftoken"]
    return browser


def test_any_machine_answers_for_what_another_stored(cluster, dogs):
    for number in (0, 1, 2):
        best = search(cluster.url, cluster.authority, dogs[number][1]).json()["matches"][0]
        assert best["external_id"] == f"{number}.jpg"
    picture = re.search(r'https://[^"]+/picture.jpg', json.dumps(best))[0]
    assert picture.startswith(cluster.url)
    assert requests.get(picture, verify=cluster.authority).content.startswith(b"\xff\xd8")
    assert not list(cluster.folder.glob("*/media"))


def test_a_video_is_scanned_from_the_bucket(cluster, dogs, tmp_path):
    clip = slideshow(tmp_path / "clip.mp4", [dogs[1][1]])
    best = search(cluster.url, cluster.authority, clip).json()["matches"][0]
    assert best["external_id"] == "1.jpg"


def test_private_media_is_for_its_sender_alone(cluster, dogs):
    sender = visitor(cluster.url, cluster.authority)
    files = {"photo": dogs[0][1].read_bytes()}
    page = sender.post(cluster.url, files=files, verify=cluster.authority).url
    shown = wait_for(
        lambda: re.search(
            r'"(/[^"]+/closeup[^"]*)"', sender.get(page, verify=cluster.authority).text
        )
    )
    for _ in range(6):
        assert sender.get(cluster.url + shown[1], verify=cluster.authority).ok
        assert requests.get(cluster.url + shown[1], verify=cluster.authority).status_code == 404
    assert all(cookie.secure for cookie in sender.cookies)
    assert requests.get(f"{cluster.settings['AWS_ENDPOINT_URL']}/homeward/").status_code == 403


def test_a_limit_counts_the_real_address_across_web_servers(cluster):
    def status(address, **headers):
        transport = httpx.HTTPTransport(local_address=address, verify=False)
        with httpx.Client(transport=transport) as client:
            return client.post(f"{cluster.url}/api/v1/search/", headers=headers).status_code

    assert status("127.0.0.1") != 429
    with psycopg.connect(cluster.settings["DATABASE_URL"], autocommit=True) as database:
        database.execute("UPDATE moderation_tally SET count = %s", [SEARCH.per_address])
        forged = [status("127.0.0.1", **{"X-Forwarded-For": f"127.0.1.{n}"}) for n in range(8)]
        assert forged == [429] * 8
        if sys.platform == "linux":
            assert status("127.0.0.2") != 429
        database.execute("DELETE FROM moderation_tally")


def test_the_deployment_passes_djangos_check_and_the_doctors(cluster):
    manage = Site(
        cluster.folder / "commands", (sys.executable, ROOT / "manage.py"), **cluster.settings
    )
    manage.run("check", "--deploy", "--fail-level", "WARNING")
    unhealthy = cluster.run("doctor", check=False)
    assert (unhealthy.returncode, re.findall("problem +(.*)", unhealthy.stdout)) == (
        1,
        ["There is no recent backup. Run `homeward backup`."],
    )


def test_metrics_need_the_token_and_cover_every_worker(cluster):
    url = f"http://127.0.0.1:{cluster.web_ports[0]}/metrics"
    assert requests.get(url, headers={"Authorization": "Bearer guess"}).status_code == 404

    def values(name, **labels):
        text = requests.get(url, headers={"Authorization": f"Bearer {TOKEN}"}).text
        samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
        return [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]

    assert values("homeward_ready") == [1]
    assert values("homeward_stage_seconds_count", stage="read_upload")[0] >= 5
    assert values("homeward_queue_age_seconds", stage="read_upload", priority="search") == [0]
    wait_for(lambda: values("homeward_index_lag_changes") == [0, 0])


def test_a_log_line_has_the_requests_id_and_not_its_path(cluster):
    answer = requests.get(f"{cluster.url}/reports/a/link/sesame/", verify=cluster.authority)
    logs = cluster.log("web0") + cluster.log("web1")
    [line] = [line for line in logs.splitlines() if answer.headers["X-Request-ID"] in line]
    assert json.loads(line)["status"] == 404
    assert "sesame" not in logs + cluster.log("proxy")


def test_a_backup_becomes_a_public_site_with_the_same_matches(cluster, dogs, tmp_path, start_site):
    def ranking(url, authority):
        answer = search(url, authority, dogs[2][1])
        return json.loads(answer.text.replace(url, ""))["matches"]

    before = ranking(cluster.url, cluster.authority)
    cluster.run("backup")
    Site(tmp_path).run("restore", cluster.settings["HOMEWARD_BACKUP_DIR"])
    url = f"https://localhost:{free_ports(1)[0]}"
    site = start_site(tmp_path, HOMEWARD_DOMAIN=url.removeprefix("https://"))
    authority = authority_of(tmp_path)
    wait_for(lambda: answers(f"{url}/healthz", verify=authority))

    assert ranking(url, authority) == before
    assert f"{url}/welcome/" in site.output
    home = requests.get(url, verify=authority)
    assert "Strict-Transport-Security" in home.headers
    assert all(cookie.secure for cookie in home.cookies)
    assert "has data already" in site.run("restore", cluster.folder / "backups", check=False).stderr
