import django.contrib.postgres.indexes
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0001_initial"),
        ("reports", "0002_at_scale"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                models.F("id"), condition=models.Q(("state", "failed")), name="failed_messages"
            ),
        ),
        migrations.AlterField(
            model_name="standing",
            name="asked_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddIndex(
            model_name="recipient",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("address"), "gin_trgm_ops"
                ),
                gin_pending_list_limit=256,
                name="recipients_by_address",
            ),
        ),
    ]
