"""POST /api/v1/search/, through the real workers."""

import io
import json

import numpy as np
import pytest
import requests
from matplotlib import cbook
from PIL import Image, ImageDraw

from reid_engine.media.photo import encode_jpeg, load_photo
from tests.webapp.factories import pixels

DOGS = [f"rovereto-{number:02}" for number in range(11, 15)]


def search(site, *photos, **fields):
    files = [("photo", photo) for photo in photos]
    return requests.post(f"{site.url}/api/v1/search/", files=files, data=fields, timeout=200)


@pytest.fixture(scope="module")
def dogs(site, shared_data, tmp_path_factory):
    """Found by their first photo. Gives the folders of those and of their second photos."""
    found, lost = tmp_path_factory.mktemp("found"), tmp_path_factory.mktemp("lost")
    for name in DOGS:
        first, second, *_ = sorted((shared_data / "pets" / "dog" / name).iterdir())
        (found / f"api-{name}.jpg").write_bytes(first.read_bytes())
        (lost / f"api-{name}.jpg").write_bytes(second.read_bytes())
    site.run("import", found, "--kind", "found", "--species", "Dog", "--place", "Rovereto")
    return found, lost


def test_another_photo_finds_the_dog_as_homeward_match_does(site, dogs):
    found, lost = dogs
    offline = json.loads(site.run("match", found, lost, "--json").stdout)
    for query in offline[:3]:
        online = [name for name in site.search(lost / query["query"]) if name.startswith("api-")]
        assert online[0] == query["matches"][0]["name"] == query["query"]


def test_a_match_holds_public_fields_and_a_picture_without_metadata(site, dogs):
    photo = min(dogs[1].iterdir())
    best = search(site, ("dog.jpg", photo.read_bytes()), kind="lost", top=1).json()["matches"]
    assert [(line["area"], line["species"]) for line in best] == [("Rovereto", "dog")]
    assert not best[0].keys() & {"place", "secret", "owner"}
    picture = Image.open(io.BytesIO(requests.get(best[0]["picture"], timeout=30).content))
    assert (picture.format, dict(picture.getexif())) == ("JPEG", {})


def test_a_shrunken_repost_is_labelled_a_copy(site, dogs):
    photo = min(dogs[0].iterdir())
    best = search(site, ("repost.jpg", encode_jpeg(load_photo(photo), 450))).json()["matches"][0]
    assert (best["external_id"], best["verdict"]) == (photo.name, "copy")


def test_bad_files_are_named_the_rest_is_searched_and_nothing_is_kept(site):
    good = encode_jpeg(pixels(50))
    stored = set((site.data_dir / "media").glob("*/*/*"))
    answer = search(site, ("empty.jpg", b""), ("cut.jpg", good[:2000]), ("good.jpg", good)).json()
    assert [problem.split()[0] for problem in answer["problems"]] == ["empty.jpg", "cut.jpg"]
    assert [(p["name"], p["animal_found"]) for p in answer["photos"]] == [("good.jpg", False)]
    assert set((site.data_dir / "media").glob("uploads/*/*")) <= stored


@pytest.mark.parametrize(
    ("photos", "fields", "field", "said"),
    [
        ([], {}, "photo", "Send a photo"),
        ([("letter.jpg", b"Dear")], {}, "photo", "letter.jpg is not a photo"),
        ([("a.jpg", b"a")] * 11, {}, "photo", "at most 10"),
        ([("a.jpg", b"a")], {"kind": "stolen"}, "kind", "stolen"),
    ],
)
def test_an_error_names_the_field_and_the_cause(site, photos, fields, field, said):
    answer = search(site, *photos, **fields)
    assert (answer.status_code, answer.headers["Content-Type"]) == (400, "application/problem+json")
    [error] = answer.json()["errors"]
    assert (error["field"], said in error["detail"]) == (field, True)


def test_a_face_beside_the_animal_is_blurred_in_the_public_picture(site, shared_data, tmp_path):
    photo = Image.open(shared_data / "pets/dog/famfordog-04/1.jpg").resize((600, 600))
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    # Painted in so that the face can be found again in the crop.
    ImageDraw.Draw(portrait).ellipse((245, 195, 275, 225), fill=(0, 255, 0))
    photo.paste(portrait.resize((150, 175)), (180, 170))
    photo.save(tmp_path / "with-a-face.jpg", quality=95)
    site.run("import", tmp_path, "--kind", "found")
    [best] = search(site, (tmp_path / "with-a-face.jpg").read_bytes(), top=1).json()["matches"]
    public = Image.open(io.BytesIO(requests.get(best["picture"], timeout=30).content))

    def greenest(picture):
        red, green, blue = np.moveaxis(np.asarray(picture).astype(int), 2, 0)
        return (green - np.maximum(red, blue)).max()

    assert best["external_id"] == "with-a-face.jpg"
    assert greenest(public) < 80 < 150 < greenest(photo)
