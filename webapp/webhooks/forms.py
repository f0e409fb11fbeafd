from django import forms
from django.utils.translation import gettext_lazy as _

from webapp.partners.forms import PoolForm
from webapp.webhooks.managing import validate_url
from webapp.webhooks.models import MOST_URL_CHARACTERS, Event


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        help_text=_("We send each event there as a POST request."),
        max_length=MOST_URL_CHARACTERS,
        validators=[validate_url],
        widget=forms.URLInput,
    )
    events = forms.MultipleChoiceField(
        label=_("Which events should it get?"),
        choices=Event.choices,
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one.")},
    )


class NewWebhookForm(PoolForm, WebhookForm):
    field_order = ["url", "is_test"]
