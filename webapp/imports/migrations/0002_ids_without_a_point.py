"""Ids that were read as 1001.0 are now read as 1001, so the next table must find them as that."""

from django.db import migrations

_RENAME = r"""
    WITH renamed AS (
        UPDATE imports_record old SET external_id = left(external_id, -2)
        WHERE external_id ~ '^[0-9]+\.0$'
            AND NOT EXISTS (
                SELECT FROM imports_record twin
                WHERE twin.organisation_id = old.organisation_id
                    AND twin.external_id = left(old.external_id, -2)
            )
            AND NOT EXISTS (
                SELECT FROM reports_report twin
                WHERE twin.organisation_id = old.organisation_id
                    AND twin.external_id = left(old.external_id, -2)
            )
        RETURNING report_id, external_id, organisation_id
    )
    UPDATE reports_report report SET external_id = renamed.external_id FROM renamed
    WHERE report.id = renamed.report_id AND report.organisation_id = renamed.organisation_id
        AND report.external_id = renamed.external_id || '.0';
    UPDATE imports_record SET stay_id = left(stay_id, -2) WHERE stay_id ~ '^[0-9]+\.0$';
"""


class Migration(migrations.Migration):
    dependencies = [("imports", "0001_initial")]

    operations = [migrations.RunSQL(_RENAME, migrations.RunSQL.noop)]
