import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reid_engine.search import packed
from reid_engine.search.gallery import Gallery
from reid_engine.search.head import Head
from reid_engine.search.snapshot import DamagedSnapshotError, read_snapshot, write_snapshot
from tests.search.made_up import animals

HEAD, COUNT = Head("made up"), 3000
ANIMALS = animals(COUNT)
DOGS, RABBITS = ("dog", None), ("rabbit", 7)
LISTINGS = [
    (3 * n, photos[: 1 + n % 2], DOGS if n % 100 else RABBITS) for n, photos in enumerate(ANIMALS)
]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshots") / "one"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packed, "COMPRESS_FROM", COUNT // 2)
        write_snapshot(folder, HEAD, LISTINGS)
    return folder


def keys(hits):
    return [hit.key for hit in hits]


def test_a_compressed_gallery_finds_each_animal_first(snapshot):
    gallery = read_snapshot(snapshot, HEAD)
    assert len(gallery) == COUNT
    for number in range(0, COUNT, 97):
        assert gallery.search(ANIMALS[number][2:])[0].key == 3 * number


def test_a_rare_group_gives_what_an_exact_search_does(snapshot):
    exact = Gallery(HEAD)
    for listing in LISTINGS:
        exact.put(*listing)
    query = ANIMALS[200][2:]
    hits = read_snapshot(snapshot, HEAD).search(query, groups={RABBITS})
    assert len(hits) == 20
    assert keys(hits) == keys(exact.search(query, groups={RABBITS}))


@settings(max_examples=12)
@given(staying=st.integers(0, COUNT), seed=st.integers(0, 99), excluded=st.integers(0, 30))
def test_the_page_is_full_and_holds_none_that_has_left(snapshot, staying, seed, excluded):
    gallery = read_snapshot(snapshot, HEAD)
    shuffled = (3 * np.random.default_rng(seed).permutation(COUNT)).tolist()
    for key in [*shuffled[staying:], 1, 3 * COUNT]:
        gallery.remove(key)
    allowed = set(shuffled[excluded:staying])
    found = keys(gallery.search(ANIMALS[seed][2:], exclude=set(shuffled[:excluded])))
    assert len(set(found)) == min(20, len(allowed))
    assert set(found) <= allowed
    assert len(gallery) == staying


def test_a_listing_that_is_put_again_is_found_once_and_as_it_is_now(snapshot):
    gallery = read_snapshot(snapshot, HEAD)
    gallery.put(3, ANIMALS[5][:1], RABBITS)
    assert (len(gallery), gallery.unpacked) == (COUNT, 1)
    assert 3 not in keys(gallery.search(ANIMALS[1][2:], groups={DOGS}))
    assert set(keys(gallery.search(ANIMALS[5][2:], top=2))) == {3, 15}


@pytest.mark.parametrize(
    "name", ["manifest.json", "1/index", "1/bytes", "1/photos", "0/listings.npz"]
)
@pytest.mark.parametrize("harm", [None, lambda data: data[:-9], lambda data: data[:-2] + b"\1\2"])
def test_any_damage_is_noticed(snapshot, tmp_path, name, harm):
    file = shutil.copytree(snapshot, tmp_path / "copy") / name
    if harm:
        file.write_bytes(harm(file.read_bytes()))
    else:
        file.unlink()
    with pytest.raises(DamagedSnapshotError):
        read_snapshot(tmp_path / "copy", HEAD)
