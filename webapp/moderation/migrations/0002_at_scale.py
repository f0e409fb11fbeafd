from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Census",
            fields=[
                ("name", models.CharField(primary_key=True, serialize=False)),
                ("figures", models.JSONField()),
                ("taken_at", models.DateTimeField(auto_now=True)),
            ],
        ),
    ]
