"""Training on the catalogue, identifying new photos, and tracing the labelled animals."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reid_engine.networks.decisions import Verdict
from reid_engine.networks.network import Network
from reid_engine.recognition.book import Identification, ReferenceBook
from webapp.refusals import Refusal
from webapp.studies import catalogues, changing, crops, work
from webapp.studies.models import Features, Result, Stage, Study, StudyCrop, StudyUpload


def train(study: Study) -> None:
    if not study.results.filter(kind=Result.Kind.NETWORK).exists():
        raise Refusal(_("There is no catalogue to learn from yet. Add photos first."))
    work.ask(study, Stage.TRAIN, Stage.IDENTIFY)


def crops_to_learn(study: Study) -> QuerySet[StudyCrop]:
    """Those of the network, which has only the best of each burst."""
    stored = study.results.filter(kind=Result.Kind.NETWORK).first()
    keys = Network.from_bytes(bytes(stored.content)).keys if stored else ()
    return crops.catalogued(study).filter(key__in=keys)


def individuals_to_learn(study: Study) -> dict[str, str]:
    """For each crop, its individual's first key, which unlike its label outlasts a renaming."""
    now = catalogues.standing(study)
    return {key: now.individual_of[key].keys[0] for key in now.network.keys} if now else {}


@transaction.atomic
def use_book(study: Study, book: ReferenceBook) -> None:
    curves = book.validation and json.dumps(asdict(book.validation), default=lambda a: a.tolist())
    facts = {
        "individuals": len(book.individuals),
        "threshold": float(book.threshold),
        "curves": curves and json.loads(curves),
        "rates": book.validation and book.validation.rates_at(book.threshold),
    }
    stored = {"content": book.to_bytes(), "facts": facts}
    study.results.update_or_create(kind=Result.Kind.BOOK, defaults=stored)
    _forget_answers(study)
    work.ask(study, Stage.IDENTIFY)


def new_crops(study: Study) -> QuerySet[StudyCrop]:
    return crops.crops_of(study).filter(picture__upload__catalogued=False)


def store_answers(answers: Mapping[StudyCrop, Identification]) -> None:
    for crop, answer in answers.items():
        crop.nearest, crop.score = answer.nearest, answer.score
        crop.is_known = answer.individual is not None
    StudyCrop.objects.bulk_update(list(answers), ["nearest", "is_known", "score"])


@transaction.atomic
def accept(upload: StudyUpload, confirmed: Sequence[str]) -> None:
    """It joins the catalogue. Each `confirmed` crop joins the individual that it was taken for."""
    own = new_crops(upload.study).filter(picture__upload=upload)
    for crop in own.filter(key__in=confirmed).exclude(nearest=""):
        catalogues.decide(upload.study, Verdict.MERGE, [crop.nearest, crop.key])
    changing.add_to_catalogue(upload)


@transaction.atomic
def label(study: Study, keys: Sequence[str], name: str) -> None:
    ticked = list(crops.catalogued(study).filter(key__in=keys).values_list("key", flat=True))
    if not ticked:
        raise Refusal(_("Tick the crops that show this animal."))
    catalogues.name(study, ticked, name)
    trace(study)


@transaction.atomic
def trace(study: Study) -> None:
    """From now on, every change to the study traces them again."""
    study.results.get_or_create(kind=Result.Kind.TIMELINES)
    work.ask(study, Stage.TRACE)


@transaction.atomic
def prepare_again(study: Study) -> None:
    """What was learned from crops that were prepared in another way is of no use."""
    Features.objects.filter(crop__study=study).update(appearance=b"", appearance_rows=0)
    _forget_answers(study)
    had_book = study.results.filter(kind=Result.Kind.BOOK).delete()[0]
    if had_book or study.work.filter(stage=Stage.TRAIN, failed=False).exists():
        work.ask(study, Stage.TRAIN, Stage.IDENTIFY)
    catalogues.keep_timelines_fresh(study)


def _forget_answers(study: Study) -> None:
    study.crops.exclude(score=None).update(nearest="", is_known=False, score=None)
