from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="work",
            name="attempts",
            field=models.SmallIntegerField(db_default=0, default=0),
        )
    ]
