"""What is made from a whole study at once. It needs no model, and cannot be done in short steps."""

from collections.abc import Callable
from functools import partial

from django.db import transaction

from reid_engine.networks.network import build_network
from reid_engine.networks.shortlist import shortlist
from reid_engine.recognition import tracing
from reid_engine.recognition.examples import TooFewExamples
from reid_engine.recognition.training import train_book
from reid_engine.search.head import Head
from reid_engine.studies.crops import StudyCrop
from webapp.studies import appearances, catalogues, crops, pairs, recognising, timelines, work
from webapp.studies.models import Result, Stage, Study, Work

Store = Callable[[], object]


def _shortlist(study: Study) -> Store:
    values = _crops_by_id(study)
    ids = {crop.key: pk for pk, crop in values.items()}
    wanted = shortlist(list(values.values()), Head.starting(study.encoder_version))
    return partial(pairs.store_shortlist, study, [(ids[a], ids[b]) for a, b in wanted])


def _network(study: Study) -> Store:
    values = list(_crops_by_id(study).values())
    if not values:
        return study.results.filter(kind=Result.Kind.NETWORK).delete
    network = build_network(values, Head.starting(study.encoder_version), pairs.inliers_of(study))
    stored = {"content": network.to_bytes()}
    return partial(study.results.update_or_create, kind=Result.Kind.NETWORK, defaults=stored)


def _book(study: Study) -> Store:
    examples = appearances.examples(
        recognising.crops_to_learn(study), recognising.individuals_to_learn(study)
    )
    return partial(recognising.use_book, study, train_book(list(examples.values())))


def _timelines(study: Study) -> Store:
    labels, everyone = catalogues.labels(study), crops.catalogued(study)
    if not everyone.filter(key__in=list(labels)).exists():
        return partial(timelines.store, study, {}, [])
    examples = appearances.examples(everyone, labels)
    return partial(timelines.store, study, examples, tracing.trace(list(examples.values())))


def _crops_by_id(study: Study) -> dict[int, StudyCrop]:
    rows = crops.with_vectors(crops.catalogued(study))
    return {row.pk: crops.as_value(row, crops.vector_of(row)) for row in rows.iterator()}


MAKERS: dict[int, Callable[[Study], Store]] = {
    Stage.SHORTLIST: _shortlist,
    Stage.COMPARE: _network,
    Stage.TRAIN: _book,
    Stage.TRACE: _timelines,
}


def conclude(current: Work) -> None:
    """Makes the stage's result and strikes it off, unless the study has changed meanwhile."""
    try:
        store = MAKERS[current.stage](current.study)
    except TooFewExamples as error:
        work.fail(current, str(error))
        return
    with transaction.atomic():
        if work.hold(current.study_id) and work.unchanged(current).exists():
            store()
    # Apart from the commit above, which is long, and during which the worker writes to this row.
    work.unchanged(current).delete()
