import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("reports", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        TrigramExtension(),
        migrations.AddField(
            model_name="change",
            name="former_organisation_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["organisation_id", "id"], name="changes_by_holder"),
        ),
        migrations.AddIndex(
            model_name="change",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["former_organisation_ids"], name="changes_by_former_holder"
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("external_id"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("name"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("breed"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("colour"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("area"), "gin_trgm_ops"
                ),
                gin_pending_list_limit=256,
                name="reports_by_words",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    ("deceased", False),
                    ("hidden", False),
                    ("kind__in", ("lost", "found", "sighted")),
                    ("visibility", "public"),
                    ("is_test", False),
                ),
                fields=["-published_at", "-id"],
                include=("cell_latitude", "cell_longitude", "kind", "species", "colour", "date"),
                name="listed_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    ("deceased", False),
                    ("hidden", False),
                    ("kind__in", ("lost", "found", "sighted")),
                    ("visibility", "public"),
                    ("is_test", False),
                ),
                fields=["cell_latitude", "cell_longitude"],
                include=("published_at", "id", "kind", "species", "colour", "date"),
                name="listed_by_cell",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.OrderBy(models.F("date"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                include=("status", "organisation", "kind", "deceased", "is_test"),
                name="reports_by_day",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.OrderBy(models.F("status"), descending=True),
                models.OrderBy(models.F("date"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                include=("organisation", "kind", "deceased", "is_test"),
                name="reports_by_status",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.F("id"), condition=models.Q(("hidden", True)), name="hidden_reports"
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.F("created_at"), condition=models.Q(("is_test", True)), name="test_reports"
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="organisation",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="accounts.organisation",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper(
                        models.Func(
                            "contact",
                            models.Value("[^A-Za-z0-9]"),
                            models.Value(""),
                            models.Value("g"),
                            function="regexp_replace",
                            output_field=models.TextField(),
                        )
                    ),
                    "gin_trgm_ops",
                ),
                gin_pending_list_limit=256,
                name="reports_by_bare_contact",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.F("organisation"),
                models.F("status"),
                models.F("kind"),
                models.OrderBy(models.F("date"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                include=("deceased", "is_test", "hidden"),
                name="reports_by_holder",
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["organisation", "id"], name="newest_by_holder"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                django.db.models.functions.text.Upper("contact"), name="reports_by_contact"
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    ("deceased", False),
                    ("hidden", False),
                    ("kind__in", ("lost", "found", "sighted")),
                    ("visibility", "public"),
                    ("is_test", False),
                ),
                fields=["kind", "species"],
                include=("published_at", "id", "cell_latitude", "cell_longitude", "colour", "date"),
                name="listed_by_kind",
            ),
        ),
    ]
