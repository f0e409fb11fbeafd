"""Videos on their way through a real site: the API, an import, and a worker's death."""

import json
import math
import os
import re
import signal

import av
import numpy as np
import requests

from tests.harness.sites import wait_for
from tests.media.slideshows import photos_of, slideshow
from tests.webapp.factories import photo_file

PHONE_VIDEOS = [
    "bbb_176x144_128kbps_15fps_h263.3gp",
    "dolbyVision-hdr.MOV",
    "sample_rotate_and_reflect.mp4",
]


def search(site, *paths):
    files = [("photo", (path.name, path.read_bytes())) for path in paths]
    return requests.post(f"{site.url}/api/v1/search/", files=files, timeout=300)


class Sender:
    """Someone who sent a video from the search page, and follows it on its own page."""

    def __init__(self, site, video):
        self.browser = requests.Session()
        self.browser.get(site.url)
        self.form = {"csrfmiddlewaretoken": self.browser.cookies["csrftoken"]}
        files = {"photo": (video.name, video.read_bytes())}
        sent = self.browser.post(site.url, self.form, files=files, allow_redirects=False)
        self.results = site.url + sent.headers["Location"]
        self.url = site.url

    def progress(self):
        """None once the scan is over. As the page's own poll, it returns when there is news."""
        page = self.browser.get(self.results, headers={"HX-Request": "true"}).text
        shown = re.search(r'<progress max="1" value="([\d.]+)"></progress>', page)
        return shown and float(shown[1])

    def delete(self):
        address = self.results.replace("/searches/", "/reports/") + "delete/"
        self.browser.post(address, self.form).raise_for_status()

    def tracks(self):
        """Of each individual, as the player gets them."""

        def found(pattern, url):
            return wait_for(lambda: re.search(pattern, self.browser.get(url).text), 300)[1]

        video = found(r'"(/videos/\w+/)', self.results)
        return found(r'<script id="tracks".*?>(.*?)</script>', self.url + video)


def test_an_imported_video_is_found_by_a_photo_and_by_another_video(site, shared_data, tmp_path):
    first, second, *_ = photos_of(shared_data, "charlies-04")
    (tmp_path / "intake").mkdir()
    slideshow(tmp_path / "intake" / "brindle.mp4", [first])
    done = site.run("import", tmp_path / "intake", "--kind", "found")
    assert "1 new" in done.stdout
    assert "brindle.mp4" in site.search(second)[:3]
    assert "brindle.mp4" in site.search(slideshow(tmp_path / "home.mp4", [second]))[:3]


def test_videos_as_phones_save_them_are_searched(site, shared_data):
    paths = [next((shared_data / "formats").rglob(name)) for name in PHONE_VIDEOS]
    answer = search(site, *paths).json()
    assert [seen["name"] for seen in answer["photos"]] == PHONE_VIDEOS
    assert answer["problems"] == []


def test_a_cut_off_video_is_searched_as_far_as_it_goes(site, shared_data, tmp_path):
    whole = (shared_data / "videos" / "one-kitten.mp4").read_bytes()
    (tmp_path / "torn.mp4").write_bytes(whole[: len(whole) // 4])
    (seen,) = search(site, tmp_path / "torn.mp4").json()["photos"]
    assert (seen["cut_off"], seen["animal_found"]) == (True, True)


def test_sound_alone_is_refused_by_name(site, tmp_path):
    with av.open(tmp_path / "bark.mp4", "w") as container:
        stream = container.add_stream("aac", 44100)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 44100), np.int16), "s16", "mono")
        sound.sample_rate = 44100
        container.mux(stream.encode(sound) + stream.encode())
    answer = search(site, tmp_path / "bark.mp4")
    assert answer.status_code == 400
    assert "bark.mp4 has sound but no picture." in answer.text


def test_a_scan_yields_to_a_search_and_outlives_its_worker(site, shared_data, tmp_path):
    photos = [photos_of(shared_data, dog)[0] for dog in ("bcsave-42", "bcsave-55", "bcsave-46")]
    patient = Sender(site, slideshow(tmp_path / "five-minutes.mp4", photos * 50))
    first_step = wait_for(patient.progress)
    site.search(photos[0])
    assert patient.progress() is not None, "the search waited for the whole scan"
    patient.delete()

    # Long enough for more than one step, however fast this machine is.
    slides = photos * math.ceil(2 * 50 * first_step + 1)
    unlucky = Sender(site, slideshow(tmp_path / "two-steps.mp4", slides))
    before = wait_for(unlucky.progress)
    os.kill(site.pid("vision"), signal.SIGKILL)
    assert before < 1
    # A command that finds no worker waits for the next.
    (tmp_path / "meanwhile").mkdir()
    (tmp_path / "meanwhile" / "meanwhile.jpg").write_bytes(photo_file(902).read())
    assert "1 new" in site.run("import", tmp_path / "meanwhile", "--kind", "found").stdout
    assert "vision was killed by signal 9 and will be restarted" in site.output
    dogs = json.loads(unlucky.tracks())
    seen = [time for dog in dogs for track in dog for time in track["times"]]
    assert (len(dogs), sorted(seen)) == (3, [frame / 2 for frame in range(4 * len(slides))])
