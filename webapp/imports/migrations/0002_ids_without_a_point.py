"""Ids that were read as 1001.0 are now read as 1001, so the next table must find them as that."""

import zlib

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Func, Value
from django.db.models.functions import Left, Length

_POINTED = r"^[0-9]+\.0$"


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _shortened(field: str) -> Func:
    return Left(field, Length(field) - len(".0"))


def rename(apps: Apps, _editor: object) -> None:
    Record, Row = apps.get_model("imports", "Record"), apps.get_model("imports", "Row")
    Report, Change = apps.get_model("reports", "Report"), apps.get_model("reports", "Change")
    Stay = apps.get_model("shelters", "Stay")
    pointed = Record.objects.filter(external_id__regex=_POINTED)
    for organisation, old in set(pointed.values_list("organisation", "external_id")):
        new = old.removesuffix(".0")
        twin = {"organisation": organisation, "external_id": new}
        if Record.objects.filter(**twin).exists() or Report.objects.filter(**twin).exists():
            continue
        for record in Record.objects.filter(organisation=organisation, external_id=old):
            # Or undoing the import would take the new id for a person's edit.
            if record.written.get("external_id") == _checksum(old):
                record.written["external_id"] = _checksum(new)
            record.external_id = new
            record.save(update_fields=["external_id", "written"])
            if record.report_id is None:
                continue
            Stay.objects.filter(report=record.report_id, number=old).update(number=new)
            report = Report.objects.filter(pk=record.report_id, organisation=organisation)
            if report.filter(external_id=old).update(external_id=new):
                # A new number tells those who follow the change feed.
                latest = Func(Value("reports_change_id_seq"), function="nextval")
                Change.objects.filter(report_id=record.report_id).update(id=latest, external_id=new)
    Record.objects.filter(stay_id__regex=_POINTED).update(stay_id=_shortened("stay_id"))
    Row.objects.filter(external_id__regex=_POINTED).update(external_id=_shortened("external_id"))


class Migration(migrations.Migration):
    dependencies = [
        ("imports", "0001_initial"),
        ("reports", "0001_initial"),
        ("shelters", "0001_initial"),
    ]

    operations = [migrations.RunPython(rename, migrations.RunPython.noop)]
