"""A study's way through the vision worker. It stops as soon as a person is waiting."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from time import monotonic, sleep

from reid_engine.config import SetupError
from reid_engine.engine import Engine
from tasks import study_network, study_parts, study_pictures, study_recognition, study_results
from tasks.engines import Engines
from tasks.study_child import Child
from webapp.jobs import queue
from webapp.jobs.models import JobKind, Role
from webapp.matching import matchers
from webapp.refusals import Refusal
from webapp.studies import changing, work
from webapp.studies.models import Stage, Study, Work
from webapp.uploads.problems import UNPROCESSABLE

# Then other bulk work, and other studies, get their turn.
STEP_SECONDS = 10
# With no more crops, a stage is concluded sooner than a process could be started.
MOST_CONCLUDED_HERE = 50
_BEAT_SECONDS = 0.05

# Each stores a little, yields the share that is done, and can be dropped there and called again.
_STAGES: dict[int, Callable[[Engine, Work], Generator[float, None, None]]] = {
    Stage.READ: study_pictures.read,
    Stage.LEARN_PARTS: study_parts.learn_parts,
    Stage.CROP: study_pictures.crop,
    Stage.SCAN: study_pictures.scan,
    Stage.COMPARE: study_network.compare,
    Stage.TRAIN: study_recognition.prepare_training,
    Stage.IDENTIFY: study_recognition.identify,
    Stage.TRACE: study_recognition.prepare_tracing,
}
_VISION_JOBS = [kind for kind in JobKind if Role.doing(kind) == Role.VISION]
_child = Child()


def advance(engines: Engines, ids: Sequence[int], priority: int) -> None:
    for study_id in ids:
        study = Study.objects.filter(pk=study_id).first()
        engine = study and _engine_of(engines, study)
        if engine and (current := work.next_work(study_id)):
            _take_step(engine, current, priority)
        _go_on(study_id)


def give_up(study_id: int) -> None:
    """Sets aside the file in hand, or else the whole stage."""
    if current := work.next_work(study_id):
        if current.upload:
            changing.fail(current.upload, UNPROCESSABLE)
            work.take_in_hand(current, None)
        else:
            work.fail(current)
    _go_on(study_id)


def _go_on(study_id: int) -> None:
    if not Work.objects.filter(study=study_id, stage=Stage.LEARN_PARTS, failed=False).exists():
        study_parts.end_training(study_id)
    following = work.next_work(study_id)
    _child.end_unless_at(study_id, following)
    if following:
        work.carry_on(study_id)


def _take_step(engine: Engine, current: Work, priority: int) -> None:
    study_id, deadline = current.study_id, monotonic() + STEP_SECONDS
    _child.end_unless_at(study_id, current)
    _child.check(current)
    has_result = current.stage in study_results.MAKERS
    if has_result and _child.is_at_work_on(study_id):
        _wait(current, priority, deadline, lambda: _child.is_at_work_on(study_id))
    elif current.stage in _STAGES and not _run_stage(engine, current, priority, deadline):
        return
    elif not has_result:
        work.unchanged(current).delete()
    elif current.study.crops.count() <= MOST_CONCLUDED_HERE:
        study_results.conclude(current)
    else:
        if not _child.is_running:
            _child.start(current)
        _wait(current, priority, deadline, lambda: _child.is_running)


def _wait(current: Work, priority: int, deadline: float, is_busy: Callable[[], bool]) -> None:
    """Only while the worker has nothing else to do."""
    due = partial(queue.due, _VISION_JOBS)
    while not due().filter(priority__lte=priority).exclude(kind=JobKind.ADVANCE_STUDY).exists():
        # Even before another study's turn, or two that wait would spin.
        sleep(_BEAT_SECONDS)
        if not is_busy() or monotonic() > deadline or due().filter(priority=priority).exists():
            break
        if not work.unchanged(current).exists():
            break
    _child.check(current)


def _run_stage(engine: Engine, current: Work, priority: int, deadline: float) -> bool:
    """Whether it got to its end."""
    work.take_in_hand(current, None)
    try:
        with closing(_STAGES[current.stage](engine, current)) as shares:
            for share in shares:
                still_wanted = work.unchanged(current).update(progress=share, upload=None)
                urgent = queue.due(_VISION_JOBS).filter(priority__lt=priority)
                if not still_wanted or monotonic() > deadline or urgent.exists():
                    return False
    except Refusal as refusal:
        work.fail(current, str(refusal))
        return False
    except SetupError:
        # The detector's training has died, which it may do again after any number of steps.
        work.count_attempt(current)
        raise
    return True


def _engine_of(engines: Engines, study: Study) -> Engine:
    encoder = study.encoder or matchers.live().encoder
    engine = engines.named(encoder)
    work.use_encoder(study, encoder, engine.encoder_version)
    return engine
