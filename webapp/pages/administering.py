from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import PAGE_VAR
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from webapp.pages.paging import Pages

Row = TypeVar("Row", bound=Model)


class LongListAdmin(admin.ModelAdmin[Row]):
    """For a table that grows with the site, which Django would count twice for each page."""

    show_full_result_count = False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *_: Any, **__: Any
    ) -> Pages:
        # Django's autocomplete has its own name for the page.
        return Pages(queryset, per_page, request.GET.get(PAGE_VAR) or request.GET.get("page", ""))
