"""What a study still needs done. One job for each study works through it, stage by stage."""

from django.db import transaction
from django.db.models import F, QuerySet

from webapp.jobs.models import JobKind, Priority
from webapp.jobs.queue import MOST_ATTEMPTS, request
from webapp.studies.models import Picture, Result, Stage, Study, Work


def hold(study_id: int) -> bool:
    """Whether it still exists. Changes take turns, so that a deletion misses no row or file."""
    return Study.objects.select_for_update().filter(pk=study_id).exists()


@transaction.atomic
def ask(study: Study, *stages: Stage) -> None:
    if not hold(study.pk):
        return
    for stage in sorted(stages):
        again = {"revision": F("revision") + 1, "failed": False, "problem": ""}
        study.work.update_or_create(stage=stage, defaults=again, create_defaults={})
    # A process that is ended for this has not failed.
    study.work.exclude(attempts=0).update(attempts=0)
    carry_on(study.pk)


def carry_on(study_id: int) -> None:
    request(JobKind.ADVANCE_STUDY, study_id, None, Priority.BULK)


def ask_after_crops(study: Study, *first: Stage) -> None:
    """`first`, and then all that rests on the crops. Only a person asks for training."""
    resting = {Result.Kind.BOOK: Stage.IDENTIFY, Result.Kind.TIMELINES: Stage.TRACE}
    made = study.results.filter(kind__in=resting).values_list("kind", flat=True)
    later = [resting[Result.Kind(kind)] for kind in made]
    ask(study, *first, Stage.SHORTLIST, Stage.COMPARE, *later)


@transaction.atomic
def crop_again(study: Study, pictures: QuerySet[Picture]) -> None:
    hold(study.pk)
    pictures.update(cropped=False, revision=F("revision") + 1)
    ask_after_crops(study, Stage.CROP)


def next_work(study_id: int) -> Work | None:
    return Work.objects.filter(study=study_id, failed=False).select_related("study").first()


def unchanged(work: Work) -> QuerySet[Work]:
    """Its row, unless someone has asked for it again since it was read."""
    return Work.objects.filter(pk=work.pk, revision=work.revision)


def fail(work: Work, problem: str = "") -> None:
    unchanged(work).update(failed=True, problem=problem, progress=0)


def count_attempt(work: Work) -> bool:
    """Whether it had one left. If not, it has failed."""
    if unchanged(work).filter(attempts__lt=MOST_ATTEMPTS).update(attempts=F("attempts") + 1):
        return True
    fail(work)
    return False


def retry(study: Study) -> None:
    ask(study, *map(Stage, study.work.filter(failed=True).values_list("stage", flat=True)))


def take_in_hand(work: Work, upload_id: int | None) -> None:
    Work.objects.filter(pk=work.pk).update(upload=upload_id)


@transaction.atomic
def use_encoder(study: Study, name: str, version: str) -> None:
    """After an upgrade that changes its vectors, all that was learned from them is made again."""
    if study.encoder_version == version:
        return
    Study.objects.filter(pk=study.pk).update(encoder=name, encoder_version=version)
    if study.encoder_version:
        learned = {Result.Kind.DETECTOR: Stage.LEARN_PARTS, Result.Kind.BOOK: Stage.TRAIN}
        ask(
            study,
            *(learned[kind] for kind in learned if study.results.filter(kind=kind).delete()[0]),
        )
        crop_again(study, study.pictures.all())
