"""What a vision worker does with each kind of job."""

from functools import partial

from reid_engine.engine import Engine
from tasks import photos, studies, videos
from tasks.engines import Engines
from tasks.running import Handler
from webapp.jobs.models import JobKind, Worker
from webapp.matching import explanations, matchers
from webapp.uploads import crops, receiving
from webapp.uploads.problems import UNPROCESSABLE


def start(worker: str, base: Engine) -> dict[JobKind, Handler]:
    engines = Engines(base)
    matchers.start_with(base.config.encoder, lambda name: engines.named(name).encoder_version)
    engine = engines.live()
    engine.warm_up()
    Worker.objects.update_or_create(name=worker, defaults={"description": engine.description()})

    # A search waits for the batch that is under way, so a CPU takes one photo per core.
    runtime = engine.runtime
    on_gpu = runtime.device.startswith("cuda")
    batch, rest = (runtime.batch_size, 0.0) if on_gpu else (runtime.threads, 0.1)
    set_aside = partial(receiving.fail, problem=UNPROCESSABLE)
    return {
        JobKind.READ_UPLOAD: Handler(partial(photos.read_uploads, engines), set_aside, batch, rest),
        JobKind.EMBED_CROP: Handler(partial(photos.embed_crops, engines), crops.fail, batch),
        JobKind.MASK_CROP: Handler(partial(photos.mask_crops, engines), crops.fail, batch, rest),
        JobKind.SCAN_UPLOAD: Handler(partial(videos.scan_uploads, engines), set_aside),
        JobKind.CROP_INDIVIDUAL: Handler(videos.crop_individuals),
        JobKind.ADVANCE_STUDY: Handler(partial(studies.advance, engines), studies.give_up),
        JobKind.DRAW_EXPLANATION: Handler(
            partial(photos.draw_explanations, engines), explanations.store
        ),
    }
