import dataclasses

import numpy as np
import pytest
from PIL import Image, ImageDraw

from reid_engine.config import EngineConfig, SetupError
from reid_engine.engine import Engine
from reid_engine.media.fingerprint import is_copy
from reid_engine.media.photo import load_photo
from reid_engine.media.pictures import shrink
from reid_engine.models import sources
from reid_engine.values import WHOLE_PICTURE
from tests.engine.weights import drawn_pet, sam_checkpoint, yolo_weights


def changed(engine, **settings):
    return Engine(dataclasses.replace(engine.config, **settings))


def overlap_with_oval(mask, box):
    oval = Image.new("1", mask.shape[::-1])
    ImageDraw.Draw(oval).ellipse(list(np.multiply(box, oval.size * 2)), fill=1)
    return (mask & np.asarray(oval)).sum() / (mask | np.asarray(oval)).sum()


@pytest.fixture(scope="module")
def pug(shared_data):
    return load_photo(shared_data / "formats/pillow_heif/pug.heic")


def test_a_dog_and_a_person_are_found(engine, pug, shared_data):
    portrait = load_photo(shared_data / "formats/recurser/Portrait_6.jpg")
    dog, person = engine.detect([pug, portrait])
    assert [animal.label for animal in dog.animals] == ["dog"]
    np.testing.assert_allclose(dog.main_box, (0.13, 0.47, 0.65, 0.98), atol=0.1)
    assert not person.animals
    assert any(left < 0.4 < right and top < 0.7 < low for left, top, right, low in person.people)


def test_a_far_away_animal_is_found(engine, pug):
    field = np.full((1200, 1600, 3), pug[0, 800])
    field[800:980, 1100:1340] = shrink(pug, 240)
    (scene,) = engine.detect([field])
    np.testing.assert_allclose(scene.main_box, (0.707, 0.737, 0.785, 0.814), atol=0.02)


def test_a_repost_is_a_copy(engine, pug):
    pictures = [pug, shrink(pug, 500)]
    boxes = [scene.main_box for scene in engine.detect(pictures)]
    original, repost = engine.embed(list(zip(pictures, boxes, strict=True)))
    assert is_copy(original.fingerprint, repost.fingerprint)


@pytest.mark.parametrize("shape", [(1, 1), (3, 1600)])
def test_a_picture_of_any_shape_passes_every_stage(engine, shape):
    pixels = np.full((*shape, 3), 128, np.uint8)
    assert engine.detect([pixels])[0].main_box == WHOLE_PICTURE
    assert engine.segment([(pixels, (1, 1, 1, 1))])[0].shape == shape
    assert np.isfinite(engine.embed([(pixels, (1, 1, 1, 1))])[0].vector).all()


def test_a_vector_does_not_depend_on_its_batch(engine):
    engine, animals = changed(engine, threads=2), [drawn_pet(seed) for seed in range(3)]
    (alone,) = engine.embed(animals[1:2])
    np.testing.assert_allclose(engine.embed(animals)[1].vector, alone.vector, atol=1e-3)


@pytest.mark.parametrize("original", [False, True], ids=["transformers", "segment-anything"])
def test_each_sam_masks_the_animal(engine, original):
    engine = changed(engine, segmenter=str(sam_checkpoint())) if original else engine
    pixels, box = drawn_pet(0, (400, 300))
    assert overlap_with_oval(engine.segment([(pixels, box)])[0], box) > 0.85


def test_yolo_finds_what_it_was_trained_on(engine):
    pictures, boxes = zip(drawn_pet(0), drawn_pet(1, (400, 300)), strict=True)
    scenes = changed(engine, detector=str(yolo_weights())).detect(pictures)
    np.testing.assert_allclose([scene.main_box for scene in scenes], boxes, atol=0.08)


def test_a_local_copy_of_the_encoder_has_its_version(engine):
    folder = sources.locate(engine.config.encoder)
    assert engine.with_encoder(str(folder)).encoder_version == engine.encoder_version
    assert engine.with_encoder("dinov2-small").encoder_version != engine.encoder_version


def test_missing_or_wrong_weights_are_explained(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEWARD_MODEL_DIR", str(tmp_path / "models"))
    with pytest.raises(SetupError, match="no model weights at"):
        engine.with_encoder(str(tmp_path)).embed([drawn_pet(0)])
    (tmp_path / "sam.pth").write_text("not a checkpoint")
    with pytest.raises(SetupError, match=r"Could not use .*sam\.pth as the segmenter"):
        changed(engine, segmenter=str(tmp_path / "sam.pth")).segment([drawn_pet(0)])
    assert not [path for path in tmp_path.glob("models/*") if path.is_dir()]


@pytest.mark.parametrize(
    ("name", "value"), [("THREADS", "-1"), ("DEVICE", "gpu"), ("DEVICE", "cuda:99")]
)
def test_a_bad_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(f"HOMEWARD_{name}", value)
    with pytest.raises(SetupError, match=f"HOMEWARD_{name}"):
        Engine(EngineConfig.from_env()).description()
