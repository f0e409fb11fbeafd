import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reid_engine.parts import importing
from reid_engine.parts.box_files import read_box_files
from reid_engine.parts.boxes import BoxError
from reid_engine.parts.importing import read_boxes

PHOTOS = ["May/IMG_1.JPG", "May/IMG_2.JPG"]
LINE = b"0 0.5 0.25 0.5 0.25\n"
BOX = (0.25, 0.125, 0.75, 0.375)
VALUES = st.none() | st.floats() | st.integers() | st.sampled_from(["", "7", "x"])
NAMES = {"classes.txt": b"Flank\nhead\n"}


def coco(name="IMG_1.jpg", **changes):
    annotation = {"image_id": 7, "category_id": 3, "bbox": [200, 50, 400, 100]} | changes
    content = {
        "images": [{"id": 7, "file_name": name, "width": 800, "height": 400}],
        "annotations": [annotation],
        "categories": [{"id": 3, "name": "Flank"}],
    }
    return {"boxes.json": json.dumps(content).encode()}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return {"export.ZIP": file.getvalue()}


@pytest.mark.parametrize(
    "files",
    [
        {"IMG_1.txt": LINE} | NAMES,
        {"img_1.TXT": b"\xef\xbb\xbf\r\n0\t0,5  0,25 0,5 0,25\r\n\r\n"} | NAMES,
        {"IMG_1.txt": b"0 0.5 0.25 0.5 0.25 0.93", "obj.names": b"flank"},
        {"IMG_1.txt": b"0 .25 .2 .5 .125 .75 .2 .5 .375", "data.yaml": b"names: [flank]"},
        {
            "IMG_1.txt": LINE[:-1] + b" 1 1 2 1 1 2",
            "d.yml": b"kpt_shape: [2, 3]\nnames: {0: flank}",
        },
        zipped({"labels/IMG_1.txt": LINE, "__MACOSX/._IMG_1.txt": b"\0\xff"} | NAMES),
        coco(),
        coco("C:\\photos\\May\\IMG_1.png", image_id="7"),
        zipped(coco() | {"notes.json": b"[]"}),
    ],
)
def test_every_form_gives_the_same_box(files):
    [(photo, [part])] = read_boxes(files, PHOTOS).boxes.items()
    assert (photo, part.box, part.label) == (PHOTOS[0], BOX, "flank")


def test_an_empty_file_is_a_photo_with_no_part_and_a_stray_one_is_named():
    imported = read_boxes({"IMG_1.txt": LINE, "IMG_2.txt": b"", "IMG_3.txt": LINE}, PHOTOS)
    assert imported.boxes[PHOTOS[1]] == []
    assert imported.unmatched == ["IMG_3.txt"]


def test_folders_tell_apart_photos_of_one_name():
    photos = ["north/images/1.jpg", "south/images/1.jpg"]
    assert list(read_boxes({"x/south/labels/1.txt": LINE}, photos).boxes) == photos[1:]
    with pytest.raises(BoxError, match=r"could mean north/images/1\.jpg or south"):
        read_boxes({"1.txt": LINE}, photos)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"IMG_1.txt": LINE + b"0 200 50 400 100"}, "line 2: .* not pixels"),
        ({"IMG_1.txt": b"flank 0.5 0.5 0.1 0.1"}, "line 1: expected a class's number"),
        ({"IMG_1.txt": b"0 0.5 0.5 0.1"}, "line 1: expected"),
        ({"IMG_1.txt": b"0 0.5 nan 0.1 0.1"}, "not a number"),
        ({"IMG_1.txt": b"0 0.5 0.5 0 0.1"}, "the box is empty"),
        ({"IMG_1.txt": b"2 0.5 0.5 0.1 0.1"} | NAMES, "class 2 is not among"),
        ({"IMG_1.txt": LINE.decode().encode("utf-16")}, "not UTF-8"),
        ({"IMG_1.txt": LINE * 1001}, "more than 1000 boxes"),
        ({"IMG_1.txt": LINE, "a.names": b"tail"} | NAMES, "name the classes differently"),
        ({"IMG_1.txt": LINE, "data.yaml": b"[1"}, "should list the classes"),
        ({"a/IMG_1.txt": LINE, "b/IMG_1.txt": LINE * 2}, "already has others"),
        ({"other.txt": LINE}, "No photo in the study"),
        ({"IMG_1.xml": b"<annotation/>"}, "no boxes here"),
        ({"boxes.json": b'{\n"images": ['}, "line 2: this is not valid JSON"),
        ({"boxes.json": b"[" * 100_000}, "nested too deeply"),
        (coco(image_id=8), "annotation 1: no image has the id 8"),
        (coco(bbox=[1, 2]), "annotation 1: COCO needs a bbox"),
        (coco(bbox=[0.25, 0.125, 0.5, 0.25]), "pixels, not fractions"),
        ({"export.zip": b"PK"}, "damaged"),
    ],
)
def test_a_fault_is_named(files, message):
    with pytest.raises(BoxError, match=message):
        read_boxes(files, PHOTOS)


def test_an_archive_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(importing, "MAX_BYTES", 1000)
    with pytest.raises(BoxError, match="larger than"):
        read_boxes(zipped({"IMG_1.txt": LINE * 100}), PHOTOS)


def test_box_files_may_lie_beside_their_photos(tmp_path):
    (tmp_path / "a.jpg").touch()
    (tmp_path / "a.txt").write_bytes(LINE)
    assert read_box_files([tmp_path], tmp_path).boxes["a.jpg"][0].box == BOX


@settings(max_examples=60)
@given(
    st.dictionaries(
        st.sampled_from(["image_id", "category_id", "bbox", "iscrowd"]),
        VALUES | st.lists(VALUES, min_size=3, max_size=4),
    )
)
def test_any_annotation_gives_a_box_in_the_photo_or_a_message(changes):
    try:
        [[part]] = read_boxes(coco(**changes), PHOTOS).boxes.values()
    except BoxError:
        return
    left, top, right, bottom = part.box
    assert 0 <= left < right <= 1
    assert 0 <= top < bottom <= 1


def test_accents_and_stray_characters_are_spelled_one_way():
    files = {"zoe\u0301.txt": LINE, "classes.txt": "Cabec\u0327a\0\n".encode()}
    [[part]] = read_boxes(files, ["Zoé.jpg"]).boxes.values()
    assert part.label == "cabeça"
