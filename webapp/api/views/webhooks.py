from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api.base import Endpoint, organisation_of
from webapp.api.paging import PageQuery, page, page_of
from webapp.api.schema import operation
from webapp.api.serializers.webhooks import (
    DeliveryQuery,
    DeliverySerializer,
    NewWebhookSerializer,
    WebhookSerializer,
)
from webapp.partners.models import Scope
from webapp.webhooks import managing
from webapp.webhooks.models import Delivery, Webhook


class _OfWebhooks(Endpoint):
    tag = "webhooks"
    scope = Scope.WEBHOOKS
    in_one_transaction = True

    def own_webhook(self, public_id: str) -> Webhook:
        return get_object_or_404(Webhook.objects.owned_by(self.actor), public_id=public_id)


class Webhooks(_OfWebhooks):
    personal = "webhook"

    def show_again(self, id: str) -> Any:
        return self.show(WebhookSerializer, self.own_webhook(id))

    @operation(
        "list_webhooks", {200: (page_of(WebhookSerializer), "Newest first.")}, query=PageQuery
    )
    def get(self, request: Request) -> Response:
        """List your webhooks."""
        own, query = Webhook.objects.owned_by(self.actor), self.query(PageQuery)
        return page(own, query, lambda rows: self.show(WebhookSerializer, rows))

    @operation("add_webhook", {201: (WebhookSerializer, "Added.")}, body=NewWebhookSerializer)
    def post(self, request: Request) -> Response:
        """Add a webhook.

        One that a test key adds hears only of the test pool.
        """
        given, actor = self.body(NewWebhookSerializer), self.actor
        webhook = managing.add(organisation_of(actor), **given, is_test=actor.is_test)
        return self.answer(WebhookSerializer, webhook, 201)


class OneWebhook(_OfWebhooks):
    @operation("get_webhook", {200: (WebhookSerializer, "The webhook.")})
    def get(self, request: Request, id: str) -> Response:
        """Get a webhook."""
        return self.answer(WebhookSerializer, self.own_webhook(id))

    @operation("delete_webhook", {204: (None, "Deleted.")})
    def delete(self, request: Request, id: str) -> Response:
        """Delete a webhook, with its log."""
        self.own_webhook(id).delete()
        return Response(status=204)


class Ping(_OfWebhooks):
    @operation("ping_webhook", {201: (DeliverySerializer, "It will be sent in a moment.")})
    def post(self, request: Request, id: str) -> Response:
        """Send a test event."""
        return self.answer(DeliverySerializer, managing.send_test(self.own_webhook(id)), 201)


class Deliveries(_OfWebhooks):
    @operation(
        "list_deliveries",
        {200: (page_of(DeliverySerializer), "Newest first.")},
        query=DeliveryQuery,
    )
    def get(self, request: Request, id: str) -> Response:
        """Read a webhook's log."""
        deliveries, query = self.own_webhook(id).deliveries.all(), self.query(DeliveryQuery)
        if "state" in query:
            deliveries = deliveries.filter(state=query["state"])
        return page(deliveries, query, lambda rows: self.show(DeliverySerializer, rows))


class Replay(_OfWebhooks):
    @operation("replay_delivery", {200: (DeliverySerializer, "It will be sent in a moment.")})
    def post(self, request: Request, id: str) -> Response:
        """Send a delivery again, with the same id and body."""
        own = Delivery.objects.filter(webhook__in=Webhook.objects.owned_by(self.actor))
        delivery = get_object_or_404(own, public_id=id)
        managing.replay(delivery)
        return self.answer(DeliverySerializer, delivery)
