import datetime
from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.signals import post_delete
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import Organisation, User
from webapp.files import discard_files, random_name
from webapp.imports.reading import notes
from webapp.reports.models import Report


class Layout(models.Model):
    """What is remembered of one header: its mapping, and where to fetch its table from."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="layouts")
    is_test = models.BooleanField(default=False)
    signature = models.CharField()
    # That of the last file.
    name = models.CharField(max_length=255)
    mapping = models.JSONField(default=dict)

    # Private: it may hold a key.
    url = models.CharField(blank=True)
    every_hours = models.PositiveSmallIntegerField(null=True)
    next_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "organisation", "is_test", "signature", name="one_layout_per_header"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    class State(models.TextChoices):
        FETCHING = "fetching", _("Fetching")
        PREVIEW = "preview", _("Not started")
        READING = "reading", _("Reading")
        APPLYING = "applying", _("Importing")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Failed")
        UNDOING = "undoing", _("Undoing")
        UNDONE = "undone", _("Undone")

    WORKING = (State.FETCHING, State.READING, State.APPLYING, State.UNDOING)

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="imports")
    sender = models.ForeignKey(User, models.SET_NULL, null=True, related_name="imports")
    layout = models.ForeignKey(Layout, models.SET_NULL, null=True, related_name="imports")
    scheduled = models.BooleanField(default=False)
    # From the command line, which has no limit on reports.
    by_operator = models.BooleanField(default=False)
    # As on its reports.
    from_partner = models.BooleanField(default=False)
    is_test = models.BooleanField(default=False)
    name = models.CharField(max_length=255)
    url = models.CharField(blank=True)
    # The table as plain CSV, until it has been read. While fetching, a workbook that was sent.
    file = models.FileField(upload_to=random_name, blank=True)
    mapping = models.JSONField(default=dict)
    state = models.CharField(choices=State, default=State.PREVIEW)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True)

    rows = models.IntegerField(default=0)
    # Once it is done, these four add up to `rows`.
    created = models.IntegerField(default=0)
    updated = models.IntegerField(default=0)
    unchanged = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0)
    flagged = models.IntegerField(default=0)
    # Reports that an undo spared, because someone had worked on them.
    kept = models.IntegerField(default=0)
    # Animals are applied in the order of their ids. This is the last one done.
    reached = models.CharField(blank=True)
    # Of records that an earlier file listed as in care, and this one does not list.
    leaver_ids = ArrayField(models.BigIntegerField(), default=list)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def day(self) -> datetime.date:
        """Its today, which must not change between two steps."""
        return timezone.localdate(self.created_at)

    @property
    def is_working(self) -> bool:
        return self.state in self.WORKING

    @property
    def has_lost_its_file(self) -> bool:
        """As after a restore."""
        is_sent = self.state == self.State.FETCHING and not self.url
        return not self.file and (is_sent or self.state in (self.State.PREVIEW, self.State.READING))

    @property
    def percent(self) -> int:
        done = self.created + self.updated + self.unchanged + self.skipped
        return 100 * done // max(self.rows, 1)

    @property
    def can_undo(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED) and self.effects.exists()

    @property
    def notes(self) -> "models.QuerySet[Row]":
        """The rows that were skipped or flagged."""
        return self.staged.exclude(reasons=[]).defer("animal").order_by("line")


class Row(models.Model):
    """Holds a row's mapped cells until they are applied, and afterwards only what to say of it."""

    table_import = models.ForeignKey(Import, models.CASCADE, related_name="staged", db_index=False)
    line = models.IntegerField()
    external_id = models.CharField(db_collation="C")
    animal = models.JSONField(null=True)
    skipped = models.BooleanField(default=False)
    reasons = ArrayField(models.CharField(), default=list)

    class Meta:
        indexes = [models.Index(fields=["table_import", "external_id"])]

    def __str__(self) -> str:
        return f"line {self.line}"

    @property
    def message(self) -> str:
        return notes.describe(self.reasons)


class Photo(models.Model):
    """A file that came with a table, and waits for its animal."""

    table_import = models.ForeignKey(Import, models.CASCADE, related_name="photos")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    file = models.FileField(upload_to=random_name)

    class Meta:
        constraints = [models.UniqueConstraint("table_import", "name", name="one_photo_per_name")]

    def __str__(self) -> str:
        return self.name


class Record(models.Model):
    """One stay in a shelter's own software. It outlives its report, which so stays deleted."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="+", db_index=False)
    layout = models.ForeignKey(Layout, models.SET_NULL, null=True, related_name="records")
    report = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="records")
    is_test = models.BooleanField(default=False)
    external_id = models.CharField(db_collation="C")
    kind = models.CharField()
    stay_id = models.CharField(blank=True)
    date = models.DateField()
    # Once a table has called it a seizure or a quarantine, only a person can publish it.
    is_case = models.BooleanField(default=False)
    # A checksum of each of `facts.FACTS` as an import left it. One that differs is a person's.
    written = models.JSONField(default=dict)
    # Checksums of the photos already added, so that one which a person removed stays away.
    photos = ArrayField(models.BigIntegerField(), default=list)

    class Meta:
        indexes = [models.Index(fields=["organisation", "external_id"])]

    def __str__(self) -> str:
        return f"{self.external_id} on {self.date}"


class Effect(models.Model):
    """What an import did to one report, for undoing it."""

    table_import = models.ForeignKey(Import, models.CASCADE, related_name="effects")
    record = models.ForeignKey(Record, models.CASCADE, related_name="+")
    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    is_new = models.BooleanField(default=False)
    # For each fact that it changed: the old values, its old checksum, and the new checksum.
    changes = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    # The id of each upload that it added, and its checksum in the record.
    uploads = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"import {self.table_import_id} on report {self.report_id}"


post_delete.connect(discard_files, Import)
post_delete.connect(discard_files, Photo)
