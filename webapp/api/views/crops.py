"""Crops, and their pictures for those who have a key and no browser."""

from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api.paging import PageQuery, page, page_of
from webapp.api.schema import operation
from webapp.api.serializers.uploads import CropSerializer
from webapp.api.views.uploads import STARTED, OfUploads
from webapp.refusals import Refusal
from webapp.uploads import individuals
from webapp.uploads.models import Crop

# Generators of clients give the bytes only of the second type.
_JPEG = {
    (200, "image/jpeg", "application/octet-stream"): (
        OpenApiTypes.BINARY,
        "A JPEG with no metadata.",
    )
}


class _OfCrops(OfUploads):
    def own_crop(self, public_id: str) -> Crop:
        crops = Crop.objects.filter(report__in=self.own_reports()).defer("mask")
        return get_object_or_404(crops, public_id=public_id)


class Crops(_OfCrops):
    @operation("list_crops", {200: (page_of(CropSerializer), "Oldest first.")}, query=PageQuery)
    def get(self, request: Request, id: str) -> Response:
        """List the crops of one of your reports."""
        crops = self.own_report(id).crops.defer("mask").select_related("individual")
        query = self.query(PageQuery)
        return page(crops, query, lambda rows: self.show(CropSerializer, rows), oldest_first=True)


class Picture(_OfCrops):
    @operation("get_picture", _JPEG)
    def get(self, request: Request, id: str) -> FileResponse:
        """Get a crop's picture, with people blurred."""
        visible = Crop.objects.filter(report__in=self.visible_reports()).exclude(picture="")
        shown = Q(chosen=True) | Exists(self.own_reports().filter(pk=OuterRef("report")))
        crop = get_object_or_404(visible.filter(shown), public_id=id)
        return _jpeg(crop.picture.open())


class Frame(_OfCrops):
    @operation("get_frame", _JPEG)
    def get(self, request: Request, id: str) -> FileResponse:
        """Get the whole photo or frame that a crop of yours is from."""
        return _jpeg(self.own_crop(id).frame.open())


class ChooseCrop(_OfCrops):
    @operation("choose_crop", STARTED)
    def post(self, request: Request, id: str) -> Response:
        """Choose another moment of a video in which no animal was found."""
        crop = self.own_crop(id)
        if crop.upload is None or not crop.upload.is_video or crop.individual_id:
            raise Refusal(_("This is only for a video that has no individuals."))
        individuals.choose_still(crop)
        return self.started(crop.report)


def _jpeg(file: object) -> FileResponse:
    headers = {"Cache-Control": "private, max-age=3600"}
    return FileResponse(file, content_type="image/jpeg", headers=headers)
