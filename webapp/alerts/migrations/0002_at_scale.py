from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0001_initial"),
        ("reports", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                models.F("id"), condition=models.Q(("state", "failed")), name="failed_messages"
            ),
        ),
    ]
