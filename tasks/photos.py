"""A photo's way through the vision worker."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from reid_engine.curation.people import surely_animal, with_people_in_crop
from reid_engine.explain import corresponding_regions
from reid_engine.media.errors import MediaError
from reid_engine.media.photo import load_photo
from reid_engine.media.pictures import blur_people
from reid_engine.values import Detection, Pixels, Scene
from tasks.engines import Engines
from tasks.running import dying_if_stuck
from webapp.matching import explanations, matchers
from webapp.matching.models import Explanation
from webapp.uploads import crops, receiving
from webapp.uploads.models import Crop, Upload


def read_uploads(engines: Engines, ids: Sequence[int], priority: int) -> Iterator[None]:
    """Decode, detect and embed. Storing the crop asks for its mask and for its matches."""
    engine = engines.live()
    photos = _decode(list(Upload.objects.filter(pk__in=ids, state=Upload.State.WAITING)))
    pictures = list(photos.values())
    scenes = engine.detect(pictures)
    yield
    found = engine.embed([(p, scene.main_box) for p, scene in zip(pictures, scenes, strict=True)])
    for upload, scene, crop in zip(photos, scenes, found, strict=True):
        crops.store_photo(upload, photos[upload], scene, crop, engine.encoder_version, priority)
    yield


@dying_if_stuck()
def _decode(uploads: Sequence[Upload]) -> dict[Upload, Pixels]:
    def decode(upload: Upload) -> Pixels:
        with upload.file.open() as file:
            return load_photo(file.file)

    photos = {}
    # No more at once, because the largest photos take a gigabyte each.
    with ThreadPoolExecutor(2) as pool:
        for upload, decoded in [(upload, pool.submit(decode, upload)) for upload in uploads]:
            try:
                photos[upload] = decoded.result()
            except MediaError as error:
                receiving.fail(upload.pk, error.cause)
    return photos


def embed_crops(engines: Engines, ids: Sequence[int], priority: int) -> None:
    """For a box that a person chose, a video's frame, or a new encoder."""
    for matcher in matchers.in_use():
        lacking = list(matchers.lacking_vectors(Crop.objects.filter(pk__in=ids), matcher))
        if lacking:
            found = engines.named(matcher.encoder).embed([crops.animal_of(c) for c in lacking])
            for crop, embedded in zip(lacking, found, strict=True):
                crops.store_embedding(crop, embedded, matcher, priority)


def mask_crops(engines: Engines, ids: Sequence[int], priority: int) -> Iterator[None]:
    """Also makes the public picture, in which the mask spares an animal in someone's arms."""
    engine = engines.live()
    unmasked = list(Crop.objects.filter(pk__in=ids, picture=""))
    animals = [crops.animal_of(crop) for crop in unmasked]
    for crop, (pixels, box), mask in zip(unmasked, animals, engine.segment(animals), strict=True):
        yield
        ours = Scene((Detection(box, "animal", 1),), crop.scene.people)
        people = with_people_in_crop(engine, pixels, ours).people
        blurred = blur_people(pixels, people, keep=surely_animal(engine, pixels, mask, people))
        crops.store_mask(crop, mask, crops.closeup(blurred, box), priority)
    yield


def draw_explanations(engines: Engines, ids: Sequence[int], priority: int) -> None:
    for explanation in Explanation.objects.filter(pk__in=ids, regions__isnull=True):
        pair = crops.animal_of(explanation.crop), crops.animal_of(explanation.other_crop)
        explanations.store(explanation.pk, corresponding_regions(engines.live(), *pair), pair)
