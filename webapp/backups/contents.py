"""Which rows and files a backup holds: all but those that are promised a short life."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Case, F, Q, QuerySet, Value, When

from webapp.reports.models import UNPUBLISHED

Table = type[models.Model]
_LEFT_OUT = {
    "reports.Report": Q(status__in=UNPUBLISHED),
    # They serve retries for a day, and may name what is left out.
    "partners.Receipt": Q(pk__isnull=False),
}
# A shelter's table carries people's contact details.
_EMPTIED = {"imports.Import.file"}


def tables() -> list[Table]:
    return [table for table in apps.get_models(include_auto_created=True) if not table._meta.proxy]


def columns(table: Table) -> list["models.Field[Any, Any]"]:
    return [field for field in table._meta.local_concrete_fields if not field.generated]


def rows(table: Table) -> QuerySet[Any]:
    """As they would be had the rows that are left out been deleted."""
    return _kept(table).values_list(*map(_value, columns(table)))


def file_names() -> Iterator[str]:
    for table in tables():
        for field in columns(table):
            if isinstance(field, models.FileField) and str(field) not in _EMPTIED:
                yield from filter(None, _kept(table).values_list(field.name, flat=True).iterator())


def _kept(table: Table) -> QuerySet[Any]:
    return table._base_manager.exclude(_left_out(table)).order_by()


def _left_out(table: Table) -> Q:
    condition = _LEFT_OUT.get(table._meta.label, Q())
    for field in columns(table):
        if field.remote_field and field.remote_field.on_delete is models.CASCADE:
            condition |= _points_at_left_out(field)
    return condition


def _points_at_left_out(field: "models.Field[Any, Any]") -> Q:
    parent: Any = field.related_model
    if parent in (None, field.model) or not (condition := _left_out(parent)):
        return Q()
    return Q(**{f"{field.name}__in": parent._base_manager.filter(condition)})


def _value(field: "models.Field[Any, Any]") -> Any:
    if str(field) in _EMPTIED:
        return Value("")
    if field.null and (dangling := _points_at_left_out(field)):
        return Case(When(~dangling, then=F(field.attname)))
    return F(field.attname)
