"""Learning a study's individuals, and finding them in other crops."""

from collections.abc import Generator, Sequence

from django.db.models import QuerySet

from reid_engine.engine import Engine
from reid_engine.recognition.appearance import copies_for, describe
from reid_engine.recognition.book import ReferenceBook
from reid_engine.recognition.preparation import Preparation
from tasks.study_parts import part_detector
from webapp.studies import appearances, boxes, catalogues, crops, pictures, recognising
from webapp.studies.models import Result, StudyCrop, Work
from webapp.uploads.scenes import as_box

_IDENTIFIED_AT_ONCE = 200


def prepare_training(engine: Engine, work: Work) -> Generator[float, None, None]:
    learned = recognising.crops_to_learn(work.study)
    yield from _describe(engine, work, [(learned, copies_for(learned.count()))])


def identify(engine: Engine, work: Work) -> Generator[float, None, None]:
    stored = work.study.results.filter(kind=Result.Kind.BOOK).first()
    if stored is None:
        return
    waiting = recognising.new_crops(work.study).filter(score=None)
    yield from _describe(engine, work, [(waiting, 0)])
    book = ReferenceBook.from_bytes(bytes(stored.content))
    while batch := appearances.examples(waiting[:_IDENTIFIED_AT_ONCE], {}):
        answers = book.identify([example.appearance for example in batch.values()])
        recognising.store_answers(dict(zip(batch, answers, strict=True)))
        yield 1


def prepare_tracing(engine: Engine, work: Work) -> Generator[float, None, None]:
    study = work.study
    labels, everyone = catalogues.labels(study), crops.catalogued(study)
    labelled = everyone.filter(key__in=list(labels))
    if not labelled.exists():
        return
    others = everyone.exclude(key__in=list(labels))
    yield from _describe(engine, work, [(labelled, copies_for(labelled.count())), (others, 0)])


def _describe(
    engine: Engine, work: Work, wanted: Sequence[tuple[QuerySet[StudyCrop], int]]
) -> Generator[float, None, None]:
    """Gives each of those crops its appearance, with at least that many augmented copies."""
    study, total = work.study, sum(rows.count() for rows, _ in wanted)
    lacking = [(pk, n) for rows, n in wanted for pk in appearances.lacking(rows, n)]
    preparation = Preparation(study.heading, study.clahe)
    detector = part_detector(engine, study) if lacking and study.heading else None
    for position, (pk, copies) in enumerate(lacking, 1):
        if crop := crops.with_vectors(study.crops.select_related("picture")).filter(pk=pk).first():
            pixels, heads = pictures.pixels_of(crop.picture), boxes.heads_of(crop.picture)
            if detector and not heads:
                heads = detector.heads(pixels)
            box, vector = as_box(crop.box), crops.vector_of(crop)
            rows = describe(engine, pixels, box, preparation, copies, heads, vector=vector)
            appearances.store(study, crop, rows)
        yield 1 - (len(lacking) - position) / max(total, len(lacking))
