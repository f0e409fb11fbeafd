"""A report's photos and videos."""

from typing import Any

from django.db.models import Prefetch
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following
from webapp.api.attaching import attaching, priority_for
from webapp.api.base import Endpoint
from webapp.api.problems import naming
from webapp.api.schema import operation
from webapp.api.serializers import uploads as shapes
from webapp.api.serializers.jobs import StartedSerializer, state_of
from webapp.refusals import Refusal
from webapp.reports.models import Report
from webapp.uploads.crops import choose_box
from webapp.uploads.models import Crop, Track, Upload
from webapp.uploads.receiving import remove_upload
from webapp.uploads.scenes import as_box

STARTED = {202: (StartedSerializer, "The report's crops and matches are being renewed.")}


class OfUploads(Endpoint):
    tag = "uploads"
    in_one_transaction = True

    def own_upload(self, public_id: str, *prefetched: "Prefetch[str]") -> Upload:
        uploads = Upload.objects.filter(report__in=self.own_reports()).select_related("report")
        return get_object_or_404(uploads.prefetch_related(*prefetched), public_id=public_id)

    def started(self, report: Report) -> Response:
        job = following.follow(self.actor, [report])
        return self.answer(StartedSerializer, {"job": state_of(job)})


class Uploads(OfUploads):
    personal = "uploads"

    def show_again(self, id: str) -> Any:
        return self.show(shapes.UploadSummarySerializer, self.own_upload(id))

    @operation(
        "add_uploads",
        {202: (shapes.UploadsAddedSerializer, "They are being read.")},
        form=shapes.FilesSerializer,
        body=shapes.AddressesSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        """Add photos or videos to a report.

        A report holds up to 10. One that it has already is not added again.
        """
        report, has_files = self.own_report(id), isinstance(request.data, QueryDict)
        given = self.body(shapes.FilesSerializer if has_files else shapes.AddressesSerializer)
        files, urls = given.get("photo", ()), given.get("photo_urls", ())
        with attaching(report, files, urls, priority_for(self.actor)) as uploads:
            job = following.follow(self.actor, [report], uploads)
        return self.answer(
            shapes.UploadsAddedSerializer, {"uploads": uploads, "job": state_of(job)}
        )


class OneUpload(OfUploads):
    @operation("get_upload", {200: (shapes.UploadSerializer, "The upload.")})
    def get(self, request: Request, id: str) -> Response:
        """Get an upload, with its crops and individuals."""
        crops = Prefetch("crops", Crop.objects.defer("mask").select_related("report", "individual"))
        tracks = Prefetch("individuals__tracks", Track.objects.defer("shots"))
        return self.answer(shapes.UploadSerializer, self.own_upload(id, crops, tracks))

    @operation("delete_upload", {204: (None, "Deleted.")})
    def delete(self, request: Request, id: str) -> Response:
        """Remove a photo or video from its report."""
        remove_upload(self.own_upload(id))
        return Response(status=204)


class Box(OfUploads):
    @operation("choose_box", STARTED, body=shapes.BoxSerializer)
    def put(self, request: Request, id: str) -> Response:
        """Say which animal of a photo is meant.

        Send the box of one of its crop's `animals`, or any other.
        """
        upload, box = self.own_upload(id), self.body(shapes.BoxSerializer)["box"]
        if not upload.crops.filter(individual=None, chosen=True).exists():
            raise Refusal(_("This upload has not been read, or is a video with individuals."))
        with naming("box"):
            choose_box(upload, as_box(box))
        return self.started(upload.report)
