from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("partners", "0001_initial")]

    operations = [
        # An answer that was erased with its report now names a report that cannot be found.
        migrations.RunSQL(
            """UPDATE partners_receipt SET body = '{"id": ""}' WHERE body = ''""",
            migrations.RunSQL.noop,
        )
    ]
