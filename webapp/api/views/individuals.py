"""Saying which of a video's animals is which."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following
from webapp.api.base import organisation_of
from webapp.api.problems import naming
from webapp.api.schema import operation
from webapp.api.serializers.jobs import state_of
from webapp.api.serializers.reports import ReportsMadeSerializer, WholeReportSerializer, loaded
from webapp.api.serializers.uploads import IndividualsSerializer, TracksSerializer
from webapp.api.views.uploads import STARTED, OfUploads
from webapp.reports import walk_through
from webapp.shelters.trust import check_room_for
from webapp.uploads import individuals
from webapp.uploads.models import Individual, Upload


class _OfIndividuals(OfUploads):
    def own_individual(self, public_id: str) -> Individual:
        own = Individual.objects.filter(upload__report__in=self.own_reports())
        return get_object_or_404(own.select_related("upload__report"), public_id=public_id)

    def ticked_in(self, upload: Upload) -> set[str]:
        ticked = set(self.body(IndividualsSerializer)["individuals"])
        if upload.individuals.filter(public_id__in=ticked).count() < len(ticked):
            raise ValidationError({"individuals": [_("Not all of these are in this video.")]})
        return ticked


class Choose(_OfIndividuals):
    @operation("choose_individual", STARTED)
    def post(self, request: Request, id: str) -> Response:
        """Say that this is the animal that the report is about."""
        individual = self.own_individual(id)
        individuals.choose(individual)
        return self.started(individual.upload.report)


class Split(_OfIndividuals):
    @operation("split_individual", STARTED, body=TracksSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Move some of an individual's tracks to a new one."""
        individual = self.own_individual(id)
        with naming("tracks"):
            individuals.split(individual, self.body(TracksSerializer)["tracks"])
        return self.started(individual.upload.report)


class Merge(_OfIndividuals):
    @operation("merge_individuals", STARTED, body=IndividualsSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Say that several individuals of a video are one animal."""
        upload = self.own_upload(id)
        with naming("individuals"):
            individuals.merge(upload, self.ticked_in(upload))
        return self.started(upload.report)


class ReportEach(_OfIndividuals):
    personal = "reports"

    def show_again(self, id: str) -> Any:
        return self.show(WholeReportSerializer, loaded([self.own_report(id)])[0])

    @operation(
        "report_individuals",
        {202: (ReportsMadeSerializer, "Published, and their pictures are being made.")},
        body=IndividualsSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        """Publish a found report for each of these animals of a draft's video.

        They take the draft's place and date. The draft is deleted once it has no animal left.
        """
        upload = self.own_upload(id)
        ticked = self.ticked_in(upload)
        check_room_for(organisation_of(self.actor), len(ticked), self.actor.is_test)
        reports = walk_through.report_each(upload, ticked)
        job = state_of(following.follow(self.actor, reports))
        return self.answer(ReportsMadeSerializer, {"reports": loaded(reports), "job": job})
