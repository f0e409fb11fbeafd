"""The main job through an installed package. `make test-wheel` installs one and runs this."""

import os
import re
import shutil
import signal

import requests


def test_the_installed_package_finds_a_dog(start_site, shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dogs = sorted((shared_data / "pets" / "dog").iterdir())[:60:30]
    (tmp_path / "found").mkdir()
    for dog in dogs:
        shutil.copy(min(dog.iterdir()), tmp_path / "found" / f"{dog.name}.jpg")
    site = start_site(command=[os.environ["INSTALLED_HOMEWARD"]])

    site.run("import", "found", "--kind", "found")

    assert site.search(max(dogs[0].iterdir()))[0] == f"{dogs[0].name}.jpg"
    home = requests.get(site.url, timeout=60)
    files = re.findall(r'"(/static/[^"]+)"', home.text)
    assert files
    for path in files:
        assert requests.get(site.url + path, timeout=60).status_code == 200, path
    assert site.stop(signal.SIGTERM) == 0
