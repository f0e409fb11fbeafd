"""Boxes that are drawn or imported, and the detector that learns from them."""

import json

import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st

from reid_engine.studies.recropping import same_animals
from tasks import studies, study_parts
from tests.study_pages.herd import BODY, add, at, grouped, key_of, photo, run_worker
from webapp.studies import catalogues, receiving

FLANK = [0.25, 0.25, 0.75, 0.75]


def draw(client, study, name, parts, **fields):
    picture = study.pictures.get(upload__name=f"{name}.jpg")
    sent = parts if isinstance(parts, str) else json.dumps(parts)
    return client.post(at(study, "draw", picture.public_id), {"parts": sent, **fields})


def boxes_of(study, name):
    return [crop.box for crop in study.crops.filter(picture__upload__name=f"{name}.jpg")]


def test_a_drawn_box_is_cropped_and_a_name_outlasts_every_recropping(herd, manager):
    key = key_of(herd, "1-0")
    catalogues.name(herd, [key], "Ada")
    head = {"box": [0, 0, 0.2, 0.2], "label": "head"}
    for parts, fields, expected in [
        ([head, {"box": FLANK, "label": "part"}], {}, [FLANK]),
        ([], {}, []),
        ([], {"forget": ""}, [list(BODY)]),
    ]:
        draw(manager, herd, "1-0", parts, **fields)
        run_worker(herd)
        assert boxes_of(herd, "1-0") == expected
    assert catalogues.standing(herd).catalogue.label_of[key_of(herd, "1-0")] == "Ada"


def test_boxes_that_make_no_sense_change_nothing(study, manager):
    add(study, [1], [0])
    odd = ([2, 2, 3, 3], [0, 0, 1], "1234", [0, 0, 1, float("nan")], None)
    for parts in ["{", "7", '"ab"', [{"box": FLANK, "label": 7}], [{"box": FLANK}], "[" * 9999]:
        assert draw(manager, study, "1-0", parts).context["form"].errors
    for box in odd:
        assert draw(manager, study, "1-0", [{"box": box, "label": "a"}]).context["form"].errors
    assert study.pictures.get().parts is None


def test_a_part_goes_to_the_animal_that_it_lies_in():
    left, right, apart = (0, 0, 0.5, 1), (0.4, 0, 1, 0.8), (0.6, 0.85, 0.9, 1)
    assert same_animals([(0.6, 0.2, 0.9, 0.5), apart, (0, 0, 0.3, 0.3)], [left, right]) == {
        0: 1,
        2: 0,
    }


def send_boxes(client, study, files):
    sent = [ContentFile(text.encode(), name) for name, text in files.items()]
    return client.post(at(study, "import-boxes"), {"boxes": sent}, follow=True).text


def test_yolo_and_coco_give_the_same_crop_even_before_the_photo_is_opened(study, manager):
    for animal in (1, 2):
        receiving.add_upload(study, photo(animal, 0))
    yolo = {"1-0.txt": "0 0.5 0.5 0.5 0.5", "classes.txt": "flank", "gone.txt": ""}
    assert "such as gone.txt" in send_boxes(manager, study, yolo)
    coco = {
        "images": [{"id": 1, "file_name": "2-0.jpg", "width": 320, "height": 240}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [80, 60, 160, 120]}],
        "categories": [{"id": 1, "name": "Flank"}],
    }
    assert "imported for 1 photo." in send_boxes(manager, study, {"a.json": json.dumps(coco)})
    run_worker(study)
    assert boxes_of(study, "1-0") == boxes_of(study, "2-0") == [FLANK]


def test_an_import_that_is_wrong_or_ambiguous_names_the_cause(study, manager):
    for animal, name in enumerate(["a.jpg", "a.jpg", "b.jpg"]):
        receiving.add_upload(study, photo(animal, 0, name))
    assert "b.txt, line 1" in send_boxes(manager, study, {"b.txt": "0 80 60 160 120"})
    both = dict.fromkeys(["a.txt", "b.txt"], "0 0.5 0.5 0.5 0.5")
    assert "Several photos are called a.jpg" in send_boxes(manager, study, both)
    assert not study.pictures.filter(parts__isnull=False).exists()


@pytest.fixture
def starts(monkeypatch):
    """The training itself is tested with the engine. This one always finds the flank."""
    begun = []

    def train_parts(engine, boxed, scratch):
        begun.append([one.load().shape for one in boxed])
        yield from (0.3, 0.6, 1)

    class Detector:
        held_out_map50 = 0.75

        def __init__(self, engine, data):
            assert data == b"weights"

        def find_boxes(self, pictures):
            return [[tuple(FLANK)]]

    monkeypatch.setattr(study_parts, "train_parts", train_parts)
    monkeypatch.setattr(study_parts, "trained_parts", lambda scratch: b"weights")
    monkeypatch.setattr(study_parts, "PartDetector", Detector)
    monkeypatch.setattr(studies, "STEP_SECONDS", 0)
    return begun


def test_the_detector_crops_the_rest_and_is_not_restarted_by_pauses(herd, manager, starts):
    assert "at least 5 photos" in manager.post(at(herd, "detector"), follow=True).text
    names = ["1-0", "1-1", "2-0", "2-1", "3-0"]
    send_boxes(manager, herd, {f"{name}.txt": "0 0.5 0.5 0.5 0.5" for name in names})
    manager.post(at(herd, "detector"))
    run_worker(herd)
    assert starts == [[(240, 320, 3)] * 5]
    assert boxes_of(herd, "3-1") == [FLANK]
    assert grouped(herd) == ["1-0 1-1", "2-0 2-1", "3-0 3-1"]
    assert "mAP50 is 0.75" in manager.get(at(herd, "boxes")).text
    manager.post(at(herd, "detector"), {"forget": ""})
    run_worker(herd)
    assert (boxes_of(herd, "3-0"), boxes_of(herd, "3-1")) == ([FLANK], [list(BODY)])


@given(st.lists(st.tuples(*[st.integers(0, 9)] * 4), unique=True, max_size=8), st.randoms())
def test_the_same_boxes_in_another_order_keep_their_animals(numbers, random):
    boxes = [(x / 20, y / 20, (x + w + 1) / 20, (y + h + 1) / 20) for x, y, w, h in numbers]
    earlier = random.sample(boxes, len(boxes))
    assert same_animals(boxes, earlier) == {n: earlier.index(box) for n, box in enumerate(boxes)}
