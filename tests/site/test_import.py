"""`homeward import`, through the real workers."""

from reid_engine.media.photo import encode_jpeg
from tests.harness.sites import Site
from tests.webapp.factories import pixels


def jpeg(seed):
    return encode_jpeg(pixels(seed))


def test_bad_files_are_named_and_a_second_run_adds_only_what_is_new(site, folder_of):
    files = {
        "alone.jpg": jpeg(1),
        "pair/a.jpg": jpeg(2),
        "pair/cut.jpg": jpeg(3)[:2000],
        "only-cut.jpg": jpeg(4)[:2000],
        "notes.txt": b"not a photo",
    }
    folder = folder_of("found", files)
    first = site.run("import", folder, "--kind", "found")
    assert "2 new, 0 already there, 2 left out" in first.stdout
    for said in ("pair/cut.jpg is cut off", "only-cut.jpg is cut off", "notes.txt is not a photo"):
        assert said in first.stderr

    folder_of("found", {"pair/b.jpg": jpeg(5)})
    assert "0 new, 2 already there" in site.run("import", folder, "--kind", "found").stdout
    ranked = site.search(folder / "pair" / "b.jpg")
    assert (ranked[0], ranked.count("pair")) == ("pair", 1)


def test_two_animals_with_one_file_name_never_share_a_report(site, folder_of):
    site.run("import", folder_of("one", {"IMG_0001.jpg": jpeg(6)}), "--kind", "found")
    other = folder_of("other", {"IMG_0001.jpg": jpeg(7)})
    clash = site.run("import", other, "--kind", "found", check=False)
    assert (clash.returncode, "--organisation" in clash.stderr) == (1, True)
    apart = site.run("import", other, "--kind", "found", "--organisation", "Second shelter")
    assert "1 new" in apart.stdout


def test_with_no_site_running_it_says_how_to_start_one(tmp_path, folder_of):
    folder = folder_of("found", {"a.jpg": jpeg(1)})
    done = Site(tmp_path / "data").run("import", folder, "--kind", "found", check=False)
    assert (done.returncode, "homeward up" in done.stderr) == (1, True)
