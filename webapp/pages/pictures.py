"""The public picture of a crop, and the private ones that only its sender sees."""

from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from webapp.pages.access import managed_reports
from webapp.reports.actors import actor_of
from webapp.reports.models import Report
from webapp.uploads import crops
from webapp.uploads.models import Crop

# No shared cache keeps a picture, so deleting a report takes it off the web at once.
browser_cache = cache_control(private=True, max_age=3600)


def _managed_crop(request: HttpRequest, public_id: str) -> Crop:
    own = Crop.objects.filter(report__in=managed_reports(request))
    return get_object_or_404(own.defer("mask"), public_id=public_id)


@require_safe
@browser_cache
def picture(request: HttpRequest, public_id: str) -> FileResponse:
    visible = Crop.objects.filter(report__in=Report.objects.visible_to(actor_of(request)))
    shown = Q(chosen=True) | Exists(managed_reports(request).filter(pk=OuterRef("report")))
    crop = get_object_or_404(visible.filter(shown).only("picture"), public_id=public_id)
    if not crop.picture:
        raise Http404
    return FileResponse(crop.picture.open(), content_type="image/jpeg")


@require_safe
@browser_cache
def frame(request: HttpRequest, public_id: str) -> FileResponse:
    return FileResponse(_managed_crop(request, public_id).frame.open(), content_type="image/jpeg")


@require_safe
@browser_cache
def closeup(request: HttpRequest, public_id: str) -> HttpResponse:
    jpeg = crops.closeup(*crops.animal_of(_managed_crop(request, public_id)))
    return HttpResponse(jpeg, content_type="image/jpeg")
