"""`homeward up` as a whole. Starting is slow, so the tests that change a site share one."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import requests

from reid_engine.media.photo import encode_jpeg
from tests.engine.weights import drawn_pet, sam_checkpoint, yolo_weights
from tests.harness.needs import missing
from tests.harness.sites import HOMEWARD, Site, is_alive, wait_for

MANAGE = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))
# A new network namespace has only a loopback interface, and that is down.
RAISE_LOOPBACK = """
import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.execvp(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return tmp_path_factory.mktemp("found")


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, found):
    """On the other detector and segmenter, with two animals."""
    site = Site(
        tmp_path_factory.mktemp("up") / "my pets",
        HOMEWARD_DETECTOR=str(yolo_weights()),
        HOMEWARD_SEGMENTER=str(sam_checkpoint()),
    )
    try:
        assert "2 new" in import_pets(site.start(), found, 2)
        yield site
    finally:
        site.stop()
        shutil.rmtree(site.data_dir)


def import_pets(site, folder, count):
    for seed in range(count):
        (folder / f"{seed}.jpg").write_bytes(encode_jpeg(drawn_pet(seed)[0]))
    return site.run("import", folder, "--kind", "found").stdout


def search_drawn_pet(site):
    files = {"photo": encode_jpeg(drawn_pet(1, size=(400, 340))[0])}
    return requests.post(f"{site.url}/api/v1/search/", files=files, timeout=200).json()


def is_healthy(site):
    with suppress(requests.ConnectionError):
        return requests.get(f"{site.url}/healthz", timeout=60).status_code == 200


def processes_of(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def manage(site, *arguments):
    return Site(site.data_dir, command=MANAGE).run(*arguments).stdout


def test_the_start_gives_the_address_and_a_link_that_no_log_keeps(site):
    assert is_healthy(site)
    [link] = re.findall(rf"{site.url}(/\S+)", site.output)
    assert not any(link in log.read_text() for log in (site.data_dir / "logs").iterdir())


def test_only_the_web_server_listens_and_only_on_loopback(site):
    addresses = set()
    for process in processes_of(site):
        with suppress(psutil.NoSuchProcess):
            sockets = process.net_connections("inet")
            addresses |= {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}
    assert addresses == {("127.0.0.1", site.port)}


def test_a_second_start_gets_one_line(site):
    refusal = site.run("up", "--port", site.port, check=False)
    assert refusal.returncode == 1
    assert re.fullmatch(
        rf"Error: Homeward is already running on {site.data_dir}.*\n", refusal.stderr
    )
    assert is_healthy(site)


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = Site(tmp_path).run("up", "--port", port, check=False)
    assert refusal.returncode == 1
    assert re.fullmatch(
        rf"Error: Port {port} is already in use.*\n", refusal.stdout + refusal.stderr
    )


def test_each_process_loads_only_its_own_heavy_library(site):
    if sys.platform != "linux":
        pytest.skip("only Linux lists a process's libraries")
    search_drawn_pet(site)

    def heavy(process):
        paths = " ".join(region.path for region in process.memory_maps())
        return set(re.findall(r"site-packages/(torch|faiss|onnxruntime)/", paths))

    [web] = psutil.Process(site.pid("web")).children()
    assert heavy(web) == set()
    assert heavy(psutil.Process(site.pid("match"))) == {"faiss"}
    assert heavy(psutil.Process(site.pid("vision"))) - {"torch", "onnxruntime"} == set()


def test_the_main_job_on_yolo_and_segment_anything_and_through_a_change_of_encoder(own_site):
    def search_and_see_settled_status():
        status = requests.get(f"{own_site.url}/status/", timeout=30).text
        answer = search_drawn_pet(own_site)
        assert [match["external_id"] for match in answer["matches"]] == ["1.jpg", "0.jpg"]
        assert answer["photos"][0]["animal_found"]
        return "Preparing" not in status and status

    first = search_and_see_settled_status()
    assert all(name in first for name in ("tiny-yolo.pt", "sam_vit_b.pth", "dinov2"))
    own_site.run("model", "use", "timm/resnet18.a1_in1k")
    assert "resnet18" in wait_for(search_and_see_settled_status)
    own_site.run("model", "rollback")
    assert "dinov2" in wait_for(search_and_see_settled_status)


def test_it_starts_with_no_network_after_everything_was_killed_and_stops_on_ctrl_c(
    own_site, found, engine
):
    as_user = ["--user", "--map-current-user", "--keep-caps"] if os.geteuid() else []
    offline = ["unshare", "--net", *as_user, sys.executable, "-c", RAISE_LOOPBACK]
    if not shutil.which("unshare") or subprocess.run([*offline, "true"]).returncode:
        missing("a network namespace")
    processes = processes_of(own_site)
    own_site.process.send_signal(signal.SIGSTOP)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    own_site.stop(signal.SIGKILL)

    # On the models that come from the hub.
    engine.prepare()
    own_site.environment["HOMEWARD_DETECTOR"] = engine.config.detector
    own_site.environment["HOMEWARD_SEGMENTER"] = engine.config.segmenter
    own_site.command = (*offline, *HOMEWARD)
    assert "1 new, 2 already there" in import_pets(own_site.start(), found, 3)
    assert "[X] 0001_initial" in manage(own_site, "showmigrations")

    processes = processes_of(own_site)
    assert own_site.stop(signal.SIGINT) == 0
    assert not any(is_alive(process.pid) for process in processes)
    assert "database system is shut down" in own_site.log("postgres").splitlines()[-1]


def test_manage_py_works_while_the_site_is_down(own_site):
    own_site.stop()
    assert "No migrations to apply" in manage(own_site, "migrate")
    assert not is_alive(own_site.pid("postgres"))
