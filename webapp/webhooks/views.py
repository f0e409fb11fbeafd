"""An organisation's webhooks and their delivery logs, for its managers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.models import Organisation, Role
from webapp.pages.access import showing_refusals
from webapp.pages.paging import page_asked
from webapp.refusals import Refusal
from webapp.shelters.access import for_members
from webapp.webhooks import managing
from webapp.webhooks.forms import NewWebhookForm, WebhookForm
from webapp.webhooks.models import Delivery, Webhook

PER_PAGE = 25


@for_members(Role.MANAGER)
def new_webhook(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = NewWebhookForm(organisation, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _to_log(managing.add(organisation, **form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "webhooks/form.html", {"organisation": organisation, "form": form})


@for_members(Role.MANAGER)
def log(request: HttpRequest, organisation: Organisation, public_id: str) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    page = page_asked(request, webhook.deliveries.order_by("-pk"), PER_PAGE)
    context = {
        "organisation": organisation,
        "webhook": webhook,
        "page": page,
        "is_sending": any(delivery.is_on_its_way for delivery in page),
        "failed": webhook.deliveries.filter(state=Delivery.State.FAILED).count(),
    }
    return render(request, "webhooks/log.html", context)


@for_members(Role.MANAGER)
def edit(request: HttpRequest, organisation: Organisation, public_id: str) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    initial = {"url": webhook.url, "events": webhook.events}
    form = WebhookForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        Webhook.objects.filter(pk=webhook.pk).update(**form.cleaned_data)
        return _to_log(webhook)
    context = {"organisation": organisation, "webhook": webhook, "form": form}
    return render(request, "webhooks/form.html", context)


@for_members(Role.MANAGER)
def delete(request: HttpRequest, organisation: Organisation, public_id: str) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    if request.method != "POST":
        context = {"organisation": organisation, "webhook": webhook}
        return render(request, "webhooks/delete.html", context)
    webhook.delete()
    messages.success(request, _("The webhook is deleted."))
    return redirect("partners:keys", organisation.public_id)


@require_POST
@for_members(Role.MANAGER)
def send_test(request: HttpRequest, organisation: Organisation, public_id: str) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    with showing_refusals(request):
        managing.send_test(webhook)
    return _to_log(webhook)


@require_POST
@for_members(Role.MANAGER)
def replay(
    request: HttpRequest, organisation: Organisation, public_id: str, delivery_id: str
) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    with showing_refusals(request):
        managing.replay(get_object_or_404(webhook.deliveries, public_id=delivery_id))
        messages.success(request, _("It is on its way again."))
    return _to_log(webhook)


@require_POST
@for_members(Role.MANAGER)
def replay_failed(request: HttpRequest, organisation: Organisation, public_id: str) -> HttpResponse:
    webhook = _webhook(organisation, public_id)
    with showing_refusals(request):
        managing.replay_failed(webhook)
    return _to_log(webhook)


def _webhook(organisation: Organisation, public_id: str) -> Webhook:
    return get_object_or_404(organisation.webhooks, public_id=public_id)


def _to_log(webhook: Webhook) -> HttpResponse:
    return redirect("webhooks:log", webhook.organisation.public_id, webhook.public_id)
