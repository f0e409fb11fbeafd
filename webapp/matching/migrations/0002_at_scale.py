from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matching", "0001_initial"),
        ("reports", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(
                condition=models.Q(("verdict__in", ["chip", "likely", "possible", "copy"])),
                fields=["report"],
                name="promising_by_report",
            ),
        ),
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(
                condition=models.Q(("verdict__in", ["chip", "likely", "possible", "copy"])),
                fields=["other"],
                name="promising_by_other",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["state", "id"], name="matches_by_state"),
        ),
    ]
