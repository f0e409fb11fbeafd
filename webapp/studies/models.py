"""A study's rows. None of them refers to a report, so a study never meets lost and found."""

from datetime import datetime, timedelta
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import Organisation, Role, User
from webapp.files import discard_files, random_name
from webapp.uploads import problems


class StudyQuerySet(models.QuerySet["Study"]):
    def open_to(self, user: User, role: Role = Role.VOLUNTEER) -> Self:
        """The team's own members only: not its coordinator's, and no operator."""
        teams = user.memberships.filter(role__gte=role).values("organisation")
        return self.filter(organisation__in=teams)


class Study(models.Model):
    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="studies")
    name = models.CharField(_("name of the study"), max_length=200)
    species = models.CharField(_("species"), max_length=200, blank=True)
    heading = models.BooleanField(_("turn every crop to the same heading"), default=False)
    clahe = models.BooleanField(_("even out the contrast (CLAHE)"), default=False)
    # Empty for the one that the network finds by itself.
    threshold = models.FloatField(null=True)
    # A study keeps the encoder that it began with, whichever the site changes to.
    encoder = models.CharField(blank=True)
    encoder_version = models.CharField(blank=True)

    objects = StudyQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def usable_pictures(self) -> models.QuerySet["Picture"]:
        """A file that was set aside keeps its pictures and boxes, in case it is sent again."""
        return self.pictures.exclude(upload__state=StudyUpload.State.FAILED)


class StudyUpload(models.Model):
    class State(models.TextChoices):
        # Only a video waits, for its scan.
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=random_name)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    is_video = models.BooleanField()
    # False for a new photo that is only to be identified.
    catalogued = models.BooleanField(default=True)
    # The camera's clock has no time zone, and is stored as if it were UTC.
    taken_at = models.DateTimeField(null=True)
    state = models.CharField(choices=State)
    problem = models.CharField(blank=True)

    class Meta:
        ordering = ["taken_at", "name", "pk"]
        constraints = [models.UniqueConstraint("study", "sha256", name="once_in_a_study")]

    def __str__(self) -> str:
        return self.name

    @property
    def taken(self) -> datetime | None:
        return self.taken_at and self.taken_at.replace(tzinfo=None)

    @property
    def problem_message(self) -> str:
        return problems.describe(self.problem, self.name) if self.problem else ""


class VideoStep(models.Model):
    """A few seconds of a video's scan, kept until it ends."""

    upload = models.ForeignKey(StudyUpload, models.CASCADE, related_name="steps")
    number = models.IntegerField()
    content = models.BinaryField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("upload", "number", name="each_video_step_once")]

    def __str__(self) -> str:
        return f"step {self.number} of upload {self.upload_id}"


class Picture(models.Model):
    """A photo, or one frame of a video, upright and in a form that every browser shows."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="pictures")
    upload = models.ForeignKey(StudyUpload, models.CASCADE, related_name="pictures")
    frame_time = models.FloatField(null=True)
    # Both are empty until a worker has opened it.
    file = models.FileField(upload_to=random_name, blank=True)
    thumbnail = models.FileField(upload_to=random_name, blank=True)
    # Drawn or imported, each with its `box` and `label`. An empty list says that it shows no part.
    parts = models.JSONField(null=True)
    # The individuals that a video's scan saw best in this frame, each with its `animal` and `box`.
    tracked = models.JSONField(default=list)
    # The last box of each crop that it has ever had, by key, for a later crop to inherit.
    keyed = models.JSONField(default=dict)
    cropped = models.BooleanField(default=False)
    # Rises when it needs other crops, so a worker that is midway knows to begin again.
    revision = models.IntegerField(default=0)

    class Meta:
        ordering = ["upload", "frame_time"]
        constraints = [
            models.UniqueConstraint(
                "upload", "frame_time", name="each_frame_once", nulls_distinct=False
            )
        ]

    def __str__(self) -> str:
        return self.public_id

    @property
    def taken(self) -> datetime | None:
        start = self.upload.taken
        return start and start + timedelta(seconds=self.frame_time or 0)


class StudyCrop(models.Model):
    """Its box never changes: a new box is a new row, which inherits the key."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="crops")
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="crops")
    # What the network and the decisions call it.
    key = models.CharField()
    box = ArrayField(models.FloatField(), size=4)
    closeup = models.FileField(upload_to=random_name)
    # The closeup's width over its height.
    aspect = models.FloatField()
    # Which of its photo's or video's animals it shows.
    animal = models.IntegerField()
    # In a video, whether the tracker says so. A box that was drawn on a frame stands alone.
    tracked = models.BooleanField(default=False)
    quality = models.FloatField()

    # For a new photo: a crop of the individual that it is most like, by its key.
    nearest = models.CharField(blank=True)
    is_known = models.BooleanField(default=False)
    score = models.FloatField(null=True)

    class Meta:
        ordering = ["picture", "animal"]
        constraints = [models.UniqueConstraint("study", "key", name="each_key_once")]

    def __str__(self) -> str:
        return self.key


class Features(models.Model):
    """What the engine says of a crop, apart from it because it is large."""

    crop = models.OneToOneField(StudyCrop, models.CASCADE, primary_key=True)
    vector = models.BinaryField()
    keypoints = models.BinaryField()
    # A row for the crop as prepared, then one for each augmented copy.
    appearance = models.BinaryField(default=b"")
    appearance_rows = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"features of crop {self.pk}"


class Pair(models.Model):
    """Two crops on the shortlist."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(StudyCrop, models.CASCADE, related_name="+")
    second = models.ForeignKey(StudyCrop, models.CASCADE, related_name="+")
    # Empty until their keypoints have been matched.
    inliers = models.IntegerField(null=True)

    def __str__(self) -> str:
        return f"crops {self.first_id} and {self.second_id}"


class Decision(models.Model):
    """The engine's `Decision`, which an undo leaves in place so that it can be redone."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="decisions")
    verdict = models.CharField()
    keys = ArrayField(models.CharField())
    others = ArrayField(models.CharField(), default=list)
    name = models.CharField(max_length=100, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.verdict} {self.name}"


class Result(models.Model):
    """The latest of something that a worker made from the whole study."""

    class Kind(models.TextChoices):
        DETECTOR = "detector"
        NETWORK = "network"
        BOOK = "book"
        TIMELINES = "timelines"

    study = models.ForeignKey(Study, models.CASCADE, related_name="results")
    kind = models.CharField(choices=Kind)
    content = models.BinaryField(default=b"")
    # What a page says of it.
    facts = models.JSONField(default=dict)
    made_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("study", "kind", name="one_result_of_a_kind")]

    def __str__(self) -> str:
        return self.kind


class Stage(models.IntegerChoices):
    """Each builds on those before it, so the lowest goes first."""

    READ = 1, _("Opening the photos and videos")
    LEARN_PARTS = 2, _("Learning to find the body part")
    CROP = 3, _("Cropping the animals")
    SCAN = 4, _("Watching the videos for animals")
    SHORTLIST = 5, _("Choosing which crops to compare")
    COMPARE = 6, _("Comparing the markings")
    TRAIN = 7, _("Learning the individuals")
    IDENTIFY = 8, _("Identifying the new photos")
    TRACE = 9, _("Tracing the labelled animals")


class Work(models.Model):
    """A stage that is still to be done, or that went wrong."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="work")
    stage = models.IntegerField(choices=Stage)
    progress = models.FloatField(default=0)
    # Rises when it is asked for again, so a worker that is midway does not strike it off.
    revision = models.IntegerField(default=0)
    # Processes that were started for it. The job's own count begins again with each short step.
    attempts = models.SmallIntegerField(default=0, db_default=0)
    # The file in hand, which is the one to set aside if workers keep dying.
    upload = models.ForeignKey(StudyUpload, models.SET_NULL, null=True, related_name="+")
    failed = models.BooleanField(default=False)
    # Empty if it failed for no reason that the team could mend.
    problem = models.CharField(blank=True)

    class Meta:
        ordering = ["stage"]
        constraints = [models.UniqueConstraint("study", "stage", name="each_stage_once")]

    def __str__(self) -> str:
        return self.get_stage_display()


post_delete.connect(discard_files, StudyUpload)
post_delete.connect(discard_files, Picture)
post_delete.connect(discard_files, StudyCrop)
