from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from webapp.pages.administering import LongListAdmin
from webapp.reports import lifecycle
from webapp.reports.models import Report


@admin.register(Report)
class ReportAdmin(LongListAdmin[Report]):
    list_display = ["__str__", "species", "area", "status", "published_at"]
    list_filter = ["kind", "status", "species", "visibility"]
    search_fields = ["public_id__exact", "external_id", "name", "area"]
    readonly_fields = ["status", "kind", "chips"]
    autocomplete_fields = ["owner", "organisation"]
    actions = ["close"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.real().published()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(
        self, request: HttpRequest, obj: Report, form: "ModelForm[Any]", change: bool
    ) -> None:
        lifecycle.update(obj, **{field: getattr(obj, field) for field in form.changed_data})

    def delete_model(self, request: HttpRequest, obj: Report) -> None:
        lifecycle.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        for report in queryset:
            lifecycle.delete(report)

    @admin.action(description=_("Close the selected reports"), permissions=["change"])
    def close(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        for report in queryset:
            lifecycle.close(report)
