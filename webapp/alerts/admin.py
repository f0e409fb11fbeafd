from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.alerts.models import Message, Purpose, Recipient
from webapp.pages.administering import LongListAdmin


@admin.register(Message)
class MessageAdmin(LongListAdmin[Message]):
    """It never shows a message's text, which holds private links."""

    list_display = ["created_at", "recipient", "purpose", "progress", "attempts", "problem"]
    list_display_links = None
    list_filter = ["state", "recipient__channel", "purpose"]
    list_select_related = ["recipient"]
    search_fields = ["recipient__address"]
    ordering = ["-pk"]
    fields = readonly_fields = ("recipient", "purpose", "state", "problem", "sent_at")
    actions = ["send_again"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description=_("state"), ordering="state")
    def progress(self, message: Message) -> str:
        is_held = (
            message.state == Message.State.WAITING
            and message.recipient.state == Recipient.State.UNCONFIRMED
            and message.purpose != Purpose.INVITATION
        )
        return str(_("Held until the address confirms") if is_held else message.get_state_display())

    @admin.action(description=_("Try again with those that failed"), permissions=["change"])
    def send_again(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        queryset.filter(state=Message.State.FAILED).update(
            state=Message.State.WAITING, attempts=0, due_at=timezone.now()
        )
