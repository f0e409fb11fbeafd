import json

from django import forms
from django.utils.translation import gettext_lazy as _

from reid_engine.parts.boxes import MOST_PER_PHOTO, boxed_part
from reid_engine.values import Detection
from webapp.studies.models import Study

_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class NewStudyForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = ["name", "species"]
        help_texts = {"species": _("Optional. Its scientific name goes into the exports.")}


class SettingsForm(NewStudyForm):
    class Meta(NewStudyForm.Meta):
        fields = [*NewStudyForm.Meta.fields, "heading", "clahe"]


class CaptureTimeForm(forms.Form):
    taken = forms.DateTimeField(
        label=_("When was it taken?"),
        help_text=_("By the camera's clock."),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"),
    )


class PartsForm(forms.Form):
    parts = forms.CharField(required=False)

    def clean_parts(self) -> list[Detection]:
        try:
            sent = json.loads(self.cleaned_data["parts"])
            parts = [boxed_part("", one["label"], one["box"]) for one in sent]
        except _MALFORMED as error:
            raise forms.ValidationError(_("Each box must lie inside the photo.")) from error
        if len(parts) > MOST_PER_PHOTO:
            raise forms.ValidationError(_("These boxes cannot be saved."))
        return parts


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        help_text=_("Crops that have the same name are one animal."),
        max_length=100,
        widget=forms.TextInput({"list": "names", "autocomplete": "off"}),
    )


class ThresholdForm(forms.Form):
    threshold = forms.FloatField()


class OccasionForm(forms.Form):
    occasion = forms.ChoiceField(
        label=_("One occasion is a"),
        choices=[
            ("day", _("Day")),
            ("week", _("Week")),
            ("month", _("Month")),
            ("year", _("Year")),
        ],
    )
