import django.contrib.postgres.indexes
import django.db.models.functions.text
from django.db import migrations, models

_NOTE_FORMER_HOLDERS = """
    UPDATE reports_change SET former_organisation_ids = moves.ids
    FROM (
        SELECT stay_id, array_agg(DISTINCT organisation_id) AS ids FROM shelters_event
        WHERE kind = 'moved' AND organisation_id IS NOT NULL GROUP BY stay_id
    ) moves
    WHERE report_id = moves.stay_id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("reports", "0002_at_scale"),
        ("shelters", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="double",
            index=models.Index(
                models.F("proposed_by"),
                models.F("id"),
                condition=models.Q(("state", "offered")),
                name="offered_doubles",
            ),
        ),
        migrations.AddIndex(
            model_name="double",
            index=models.Index(fields=["decided_at"], name="doubles_by_decision"),
        ),
        migrations.AddIndex(
            model_name="stay",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("number"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("kennel"), "gin_trgm_ops"
                ),
                gin_pending_list_limit=256,
                name="stays_by_words",
            ),
        ),
        migrations.AddIndex(
            model_name="stay",
            index=models.Index(fields=["hold_until"], name="stays_by_hold"),
        ),
        migrations.RunSQL(_NOTE_FORMER_HOLDERS, migrations.RunSQL.noop),
    ]
