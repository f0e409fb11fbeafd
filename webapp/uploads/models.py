from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.signals import post_delete
from pgvector.django import VectorField

from reid_engine.values import Scene
from webapp import ids
from webapp.files import discard_files, random_name
from webapp.reports.models import Report
from webapp.uploads import problems
from webapp.uploads.scenes import scene_from_json


class Upload(models.Model):
    """A photo or video as it was sent. Only those who manage its report ever see it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READ = "read"
        FAILED = "failed"

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    # Where it is fetched from, if it was not sent. Until then it has no file and no digest.
    url = models.TextField(blank=True, default="")
    file = models.FileField(upload_to=random_name)
    sha256 = models.CharField(max_length=64, db_index=True)
    state = models.CharField(choices=State, default=State.WAITING)
    problem = models.CharField(blank=True)

    is_video = models.BooleanField()
    progress = models.FloatField(default=0)
    # Of a video that is cut off, as much as could be read.
    seconds = models.FloatField(null=True)
    cut_off = models.BooleanField(default=False)
    # A small MP4 that every browser plays.
    preview = models.FileField(upload_to=random_name, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "report", "sha256", condition=~models.Q(sha256=""), name="one_upload_per_content"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def problem_message(self) -> str:
        return problems.describe(self.problem, self.name) if self.problem else ""


class ScanStep(models.Model):
    """A few seconds of a video's scan, kept until it ends so that a dead worker loses no more."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="steps")
    number = models.IntegerField()
    # A scan ends with the encoder that it began with, whichever goes live meanwhile.
    encoder = models.CharField()
    content = models.BinaryField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("upload", "number", name="each_step_once")]

    def __str__(self) -> str:
        return f"step {self.number} of upload {self.upload_id}"


class Individual(models.Model):
    """All the tracks of a video that show one animal."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="individuals")
    # Whether this is the animal that the upload's report is about.
    chosen = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.public_id


class Track(models.Model):
    individual = models.ForeignKey(Individual, models.CASCADE, related_name="tracks")
    times = ArrayField(models.FloatField())
    boxes = ArrayField(ArrayField(models.FloatField(), size=4))
    # The moments worth cutting a crop from, kept for when tracks are regrouped.
    shots = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.times[0]:.1f} s to {self.times[-1]:.1f} s"


class CropQuerySet(models.QuerySet["Crop"]):
    def listed(self) -> Self:
        """Those that stand for their report in public, and in other people's searches."""
        return self.filter(chosen=True).exclude(picture="")


class Crop(models.Model):
    """One animal in a photo or a video's frame. Its box never changes: a new box is a new crop."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="crops")
    # Both are empty once a crop has left its video for a report of its own.
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="crops")
    individual = models.ForeignKey(Individual, models.CASCADE, null=True, related_name="crops")
    # False for the other animals in a video.
    chosen = models.BooleanField(default=True)
    failed = models.BooleanField(default=False)

    # The whole picture, upright and without metadata. Private.
    frame = models.FileField(upload_to=random_name)
    time = models.FloatField(null=True)
    detections = models.JSONField()
    box = ArrayField(models.FloatField(), size=4)
    fingerprint = models.BinaryField(default=b"")
    flaws = ArrayField(models.CharField(), default=list)

    # A 1-bit PNG the size of the frame.
    mask = models.BinaryField(default=b"")
    # The animal alone, with people blurred: the only picture that the public sees.
    picture = models.FileField(upload_to=random_name, blank=True)

    objects = CropQuerySet.as_manager()

    class Meta:
        ordering = ["upload_id", "pk"]

    def __str__(self) -> str:
        return self.public_id

    @property
    def scene(self) -> Scene:
        return scene_from_json(self.detections)


class BitsField(models.Field[str, str]):
    def db_type(self, connection: object) -> str:
        return "varbit"


class Embedding(models.Model):
    crop = models.ForeignKey(Crop, models.CASCADE, related_name="embeddings", db_index=False)
    encoder_version = models.CharField()
    # As the encoder gave it; a head projects it when it is used.
    vector = VectorField()
    # One bit a dimension. Unlike the vector it lies in the row itself, so a scan of all is quick.
    signs = models.GeneratedField(
        expression=models.Func("vector", function="binary_quantize"),
        output_field=BitsField(),
        db_persist=True,
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("crop", "encoder_version", name="one_vector_per_encoder")
        ]

    def __str__(self) -> str:
        return f"{self.encoder_version} of crop {self.crop_id}"


post_delete.connect(discard_files, Upload)
post_delete.connect(discard_files, Crop)
