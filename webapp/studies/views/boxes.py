"""Drawing and importing boxes, and teaching the detector with them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from reid_engine.parts.boxes import HEAD, UNNAMED
from reid_engine.parts.importing import FEWEST_PHOTOS
from webapp.accounts.models import Role
from webapp.studies import boxes
from webapp.studies.forms import PartsForm
from webapp.studies.models import Result, Study
from webapp.studies.views.access import for_team, page_of, show, telling_refusals

PER_PAGE = 24


@require_safe
@for_team()
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    boxed = boxes.boxed(study).exclude(file="").select_related("upload")
    detector = study.results.filter(kind=Result.Kind.DETECTOR).defer("content").first()
    page = page_of(request, boxed, PER_PAGE)
    return show(request, study, "boxes", page=page, detector=detector, fewest=FEWEST_PHOTOS)


@require_safe
@for_team()
def draw_next(request: HttpRequest, study: Study) -> HttpResponse:
    """In a fixed, shuffled order, so that a few boxes cover many days and animals."""
    unboxed = (
        study.usable_pictures.filter(parts__isnull=True).exclude(file="").order_by("public_id")
    )
    following = unboxed.filter(public_id__gt=request.GET.get("after", "").replace("\0", ""))
    if picture := following.first() or unboxed.first():
        return redirect("studies:draw", study.public_id, picture.public_id)
    messages.info(request, _("No photo is waiting for boxes."))
    return redirect("studies:boxes", study.public_id)


@for_team()
def draw(request: HttpRequest, study: Study, picture_id: str) -> HttpResponse:
    picture = get_object_or_404(study.pictures.exclude(file=""), public_id=picture_id)
    form = PartsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        boxes.draw(picture, None if "forget" in request.POST else form.cleaned_data["parts"])
        response = redirect("studies:draw-next", study.public_id)
        response["Location"] += f"?after={picture.public_id}"
        return response
    used = [label for label, _count in boxes.label_counts(study).most_common() if label != HEAD]
    words = {UNNAMED: _("telling part"), HEAD: _("head")}
    labels = [(label, words.get(label, label)) for label in [*(used or [UNNAMED]), HEAD]]
    context = {"picture": picture, "form": form, "labels": labels}
    return show(request, study, "draw", boxed=boxes.boxed(study).count(), **context)


@require_POST
@for_team()
def import_boxes(request: HttpRequest, study: Study) -> HttpResponse:
    with telling_refusals(request):
        imported = boxes.import_boxes(study, request.FILES.getlist("boxes"))
        count = len(imported.boxes)
        done = ngettext("Boxes imported for %d photo.", "Boxes imported for %d photos.", count)
        messages.success(request, done % count)
        if unmatched := imported.unmatched:
            left = _(
                "Boxes for photos that are not here, such as %(name)s, were left out (%(count)d)."
            )
            messages.warning(request, left % {"count": len(unmatched), "name": unmatched[0][:200]})
    return redirect("studies:boxes", study.public_id)


@require_POST
@for_team(Role.STAFF)
def detector(request: HttpRequest, study: Study) -> HttpResponse:
    with telling_refusals(request):
        (boxes.forget_detector if "forget" in request.POST else boxes.learn_parts)(study)
    return redirect("studies:boxes", study.public_id)
