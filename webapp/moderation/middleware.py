"""Limits, bans and the audit log, applied by the name of the view."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from webapp.api.problems import problem_response
from webapp.claims.sides import guest_ids_of
from webapp.moderation import audit, bans, limits
from webapp.moderation.models import Verb
from webapp.refusals import Refusal
from webapp.reports.actors import actor_of
from webapp.reports.models import Report

LIMITS = {
    "api:search": limits.SEARCH,
    "pages:home": limits.SEARCH,
    "pages:new-report": limits.UPLOAD,
    "pages:add-photos": limits.UPLOAD,
    # Each asks the models for as much as a new photo does.
    "pages:pick": limits.UPLOAD,
    "pages:choose": limits.UPLOAD,
    "pages:choose-still": limits.UPLOAD,
    "pages:merge": limits.UPLOAD,
    "pages:split": limits.UPLOAD,
    "pages:edit": limits.EDIT,
    "pages:reopen": limits.EDIT,
    "pages:publish": limits.PUBLISH,
    "pages:mark-lost": limits.PUBLISH,
    "pages:walk-through": limits.PUBLISH,
    "claims:start": limits.CLAIM,
    "claims:conversation": limits.MESSAGE,
    "claims:act": limits.MESSAGE,
    "moderation:flag": limits.FLAG,
    "moderation:flag-conversation": limits.FLAG,
    "looking:flyer": limits.FLYER,
    "shelters:new": limits.CLAIM,
    "shelters:invite": limits.INVITE,
    "shelters:join": limits.SIGN_IN,
    "shelters:export": limits.FLYER,
    "shelters:write": limits.CLAIM,
    "shelters:enlist": limits.CLAIM,
    "intake:start": limits.UPLOAD,
    "intake:batches": limits.BULK_UPLOAD,
    "intake:correct": limits.BULK_UPLOAD,
    "imports:list": limits.UPLOAD,
    "imports:photos": limits.BULK_UPLOAD,
    "imports:revise": limits.EDIT,
    "imports:schedule": limits.EDIT,
    "studies:add-uploads": limits.STUDY_UPLOAD,
    "studies:list": limits.PUBLISH,
    "studies:import-boxes": limits.EDIT,
    "partners:new-key": limits.EDIT,
    "webhooks:new": limits.EDIT,
    "sign-up": limits.ASK_CODE,
    "export": limits.EXPORT,
    "account_request_login_code": limits.ASK_CODE,
    "account_confirm_login_code": limits.SIGN_IN,
    "account_login": limits.SIGN_IN,
    "password": limits.SIGN_IN,
}
# These only read, and use POST to keep what was typed out of the address.
_LOOK_UPS = ("pages:towns", "looking:start")
_NOT_FOR_THE_BANNED = (limits.EDIT, limits.PUBLISH, limits.CLAIM, limits.MESSAGE, limits.FLAG)
# These are limited as uploads, and publish too.
_PUBLISHING = ("intake:start", "intake:correct")


class Guard(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        limit = _limit_on(request, name)
        if limit is None:
            return None
        try:
            limits.check_rate(request, limit)
            if name == "account_login":
                limits.check_guesses(request.POST.get("login", ""))
            if limit in _NOT_FOR_THE_BANNED or name in _PUBLISHING:
                typed = [request.POST.get(field, "") for field in ("contact", "address")]
                bans.check(actor_of(request), guest_ids_of(request), typed)
        except limits.TooOften as refusal:
            response = _refuse(request, name, refusal, 429)
            response["Retry-After"] = refusal.retry_seconds
            return response
        except bans.Banned as refusal:
            return _refuse(request, name, refusal, 403)
        return None


def _limit_on(request: HttpRequest, name: str) -> limits.Limit | None:
    # A flyer is the one costly thing that needs no form.
    if (request.method != "POST" and name != "looking:flyer") or name in _LOOK_UPS:
        return None
    if name.startswith("api:"):
        # A key has its own quota, and a wrong one gets nowhere.
        return None if "Authorization" in request.headers else LIMITS.get(name)
    return LIMITS.get(name, limits.OTHER)


def _refuse(request: HttpRequest, name: str, refusal: Refusal, status: int) -> HttpResponse:
    if name.startswith("api:"):
        return problem_response(status, str(refusal))
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"problem": str(refusal)}, status=status)
    return render(request, f"moderation/{status}.html", {"refusal": refusal}, status=status)


class RecordOperators(MiddlewareMixin):
    """An operator can change anyone's published report through the report's own pages."""

    def process_view(
        self,
        request: HttpRequest,
        view: Callable[..., HttpResponse],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> HttpResponse | None:
        match = request.resolver_match
        if request.method != "POST" or not match or match.namespace not in ("pages", "alerts"):
            return None
        actor = actor_of(request)
        if not (actor.user and actor.user.is_staff and "public_id" in kwargs):
            return None
        others = Report.objects.exclude(pk__in=Report.objects.owned_by(actor))
        uploaded = others.filter(uploads__public_id=kwargs["public_id"])
        report = others.filter(public_id=kwargs["public_id"]).first() or uploaded.first()
        response = view(request, *args, **kwargs)
        # A form that is shown again has changed nothing.
        if report and (response.status_code == 302 or isinstance(response, JsonResponse)):
            verb = Verb.DELETED if match.url_name == "delete" else Verb.CHANGED
            audit.record(actor, verb, report, detail=match.url_name or "")
        return response
