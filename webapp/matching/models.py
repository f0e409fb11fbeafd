from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from reid_engine.search.bands import Band
from reid_engine.search.head import Head
from webapp import ids
from webapp.reports.models import Report
from webapp.uploads.models import Crop

PAGE = 20


class Matcher(models.Model):
    """An encoder with its head and calibration. One is live, and they are switched whole."""

    class State(models.TextChoices):
        PREPARING = "preparing"
        LIVE = "live"
        RETIRED = "retired"

    state = models.CharField(choices=State)
    encoder = models.CharField()
    encoder_version = models.CharField()
    head = models.BinaryField()
    # The reports that the head learned from, on which it must never be judged.
    fitted_on = ArrayField(models.BigIntegerField(), default=list)
    note = models.CharField()
    # What a rollback returns to.
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "state", condition=~Q(state="retired"), name="one_live_and_one_preparing"
            )
        ]

    def __str__(self) -> str:
        return f"{self.pk}: {self.encoder}, {self.note}"

    def load_head(self) -> Head:
        return Head.from_bytes(bytes(self.head))


class Ranking(models.Model):
    """How far down a report's candidates go, and how fresh they are."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="ranking")
    size = models.IntegerField(default=PAGE)
    has_more = models.BooleanField(default=False)
    matcher = models.ForeignKey(Matcher, models.SET_NULL, null=True, related_name="+")
    # The last entry of the change log that it took into account.
    position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"ranking of report {self.report_id}"


class Verdict(models.TextChoices):
    CHIP = "chip", _("Same microchip")
    LIKELY = Band.LIKELY.value, _("Likely match")
    POSSIBLE = Band.POSSIBLE.value, _("Possible match")
    WEAK = Band.WEAK.value, _("Less alike")
    # Scammers repost guardians' photos, so the very same picture is no evidence of a find.
    COPY = "copy", _("Copy of the same photo")
    # One of the two has no photo, so nothing says that it is likely.
    DESCRIBED = "described", _("Compared by description")


WORTH_A_LOOK = Q(verdict__in=[Verdict.CHIP, Verdict.LIKELY, Verdict.POSSIBLE, Verdict.COPY])


class Candidate(models.Model):
    """A line in one report's ranking.

    Each side of a pair has its own, because how likely it is depends on the rivals on that side.
    """

    report = models.ForeignKey(Report, models.CASCADE, related_name="candidates")
    other = models.ForeignKey(Report, models.CASCADE, related_name="+")
    rank = models.IntegerField()
    score = models.FloatField()
    probability = models.FloatField()
    verdict = models.CharField(choices=Verdict)
    # Photos cannot tell it from others near the top.
    look_alike = models.BooleanField()
    # The closest pair of pictures. A side that has no photo has none.
    crop = models.ForeignKey(Crop, models.CASCADE, null=True, related_name="+")
    other_crop = models.ForeignKey(Crop, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["rank"]
        indexes = [
            models.Index(fields=[side], condition=WORTH_A_LOOK, name=f"promising_by_{side}")
            for side in ("report", "other")
        ]

    def __str__(self) -> str:
        return f"report {self.other_id} for report {self.report_id}"


class Match(models.Model):
    """Two published reports that may be one animal. It outlives any ranking."""

    class State(models.TextChoices):
        SUGGESTED = "suggested"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    first = models.ForeignKey(Report, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Report, models.CASCADE, related_name="+")
    state = models.CharField(choices=State, default=State.SUGGESTED)
    # The reports whose webhooks have heard of it. One that faces a private report has not.
    told = ArrayField(models.BigIntegerField(), default=list, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint("first", "second", name="one_match_per_pair"),
            models.CheckConstraint(condition=Q(first__lt=F("second")), name="pair_in_order"),
        ]
        indexes = [models.Index(fields=["state", "id"], name="matches_by_state")]

    def __str__(self) -> str:
        return f"reports {self.first_id} and {self.second_id}"


class Explanation(models.Model):
    """Regions of two crops that correspond, worked out when someone asks."""

    crop = models.ForeignKey(Crop, models.CASCADE, related_name="+", db_index=False)
    other_crop = models.ForeignKey(Crop, models.CASCADE, related_name="+")
    # Pairs of boxes, as fractions of the two close-ups. None until a worker has been there.
    regions = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("crop", "other_crop", name="one_explanation")]

    def __str__(self) -> str:
        return f"crops {self.crop_id} and {self.other_crop_id}"
