import io
from zipfile import ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.intake.work import zip_of
from webapp.refusals import Refusal
from webapp.uploads.archives import Archive

PLAIN = zip_of({"a.jpg": b"first" * 20, "b.jpg": b"second"}).read()
INDEX = PLAIN.index(b"PK\1\2")


def patched(offset, data):
    return PLAIN[:offset] + data + PLAIN[offset + len(data) :]


def read_all(content):
    archive = Archive(io.BytesIO(content))
    files = {}
    for position in range(len(archive.paths)):
        with archive.open(position) as file:
            files[file.name] = file.read()
    return files


def test_names_are_tidied_and_clutter_and_links_are_left_out():
    link = ZipInfo("link.jpg")
    link.external_attr = 0o120777 << 16
    clutter = ["dogs/", "__MACOSX/a.jpg", "dogs/.DS_Store", "Thumbs.db", "a.AAE", link]
    wanted = ["../../up.jpg", "/root.jpg", "dogs\\Rex\\1.jpg", "Pe\u0301rola.jpg"]
    content = zip_of(dict.fromkeys([*clutter, *wanted], b"x")).read()
    assert list(read_all(content)) == ["up.jpg", "root.jpg", "dogs/Rex/1.jpg", "Pérola.jpg"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN[:-30], "cut off"),
        (zip_of({}).read(), "nothing in it"),
        (patched(INDEX + 8, b"\1"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_odd_archive_is_refused_from_its_index(content, cause):
    with pytest.raises(Refusal, match=cause):
        Archive(io.BytesIO(content))


@settings(max_examples=300)
@given(st.integers(0, len(PLAIN) - 1), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_gives_a_refusal_or_sound_files(offset, data):
    try:
        files = read_all(patched(offset, data))
    except Refusal:
        return
    assert set(files.values()) <= {b"first" * 20, b"second"}
