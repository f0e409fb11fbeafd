from django.db import migrations, models

import webapp.uploads.models


class Migration(migrations.Migration):
    dependencies = [("uploads", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="embedding",
            name="signs",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Func("vector", function="binary_quantize"),
                output_field=webapp.uploads.models.BitsField(),
            ),
        ),
    ]
