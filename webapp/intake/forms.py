from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms
from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.pages.forms import ChipsField
from webapp.pages.widgets import DateInput
from webapp.refusals import Refusal
from webapp.reports.checks import check_not_future
from webapp.reports.models import Species, Visibility
from webapp.uploads.models import Upload
from webapp.uploads.receiving import MOST_UPLOADS, inspect

_TYPED_ONCE = {"autocomplete": "off", "spellcheck": "false"}


class _DayForm(forms.Form):
    def clean_date(self) -> date:
        day: date = self.cleaned_data["date"] or timezone.localdate()
        check_not_future(day)
        return day


class ArrivalForm(_DayForm):
    token = forms.SlugField(max_length=64, widget=forms.HiddenInput)
    kennel = forms.CharField(
        label=_("Kennel"), max_length=80, required=False, widget=forms.TextInput(_TYPED_ONCE)
    )
    number = forms.CharField(
        label=_("Animal number"),
        max_length=255,
        required=False,
        widget=forms.TextInput(_TYPED_ONCE),
    )
    species = forms.ChoiceField(
        label=_("Kind of animal"), choices=[("", _("Not sure")), *Species.choices], required=False
    )
    chips = ChipsField(
        label=_("Microchip number"), required=False, widget=forms.TextInput(_TYPED_ONCE)
    )
    date = forms.DateField(
        label=_("Day it arrived, if not today"), required=False, widget=DateInput
    )
    description = forms.CharField(
        label=_("Description"),
        help_text=_("This is public."),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    staff_only = forms.BooleanField(label=_("Staff only, such as a seizure"), required=False)
    deceased = forms.BooleanField(label=_("The animal has died"), required=False)

    def __init__(self, *args: Any, photos: Sequence["File[Any]"] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.photos = photos
        self.uploads: list[Upload] = []

    def clean(self) -> None:
        if not self.photos:
            raise forms.ValidationError(_("Take a photo of the animal first."))
        if len(self.photos) > MOST_UPLOADS:
            message = _("One animal can have up to %(most)d photos.")
            raise forms.ValidationError(message % {"most": MOST_UPLOADS})
        for photo in self.photos:
            try:
                self.uploads.append(inspect(photo))
            except Refusal as refusal:
                self.add_error(None, str(refusal))

    @property
    def details(self) -> dict[str, Any]:
        given = self.cleaned_data
        names = ("species", "chips", "date", "description", "deceased")
        visibility = Visibility.PRIVATE if given["staff_only"] else Visibility.PUBLIC
        return {name: given[name] for name in names} | {"visibility": visibility}

    @property
    def stay(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("kennel", "number")}


class ListingForm(_DayForm):
    species = forms.ChoiceField(
        label=_("Kind of animal"),
        choices=[("", _("Mixed, or not sure")), *Species.choices],
        required=False,
    )
    date = forms.DateField(label=_("Day they arrived"), required=False, widget=DateInput)


class TakenForm(forms.Form):
    """What a photo's metadata said, before the browser made it smaller."""

    taken = forms.DateTimeField()
