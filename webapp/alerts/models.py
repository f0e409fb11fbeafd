from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.indexing import words_index
from webapp.reports.models import Report
from webapp.uploads.models import Crop


class Channel(models.TextChoices):
    EMAIL = "email", _("Email")
    PHONE = "phone", _("Phone")
    PUSH = "push", _("Browser notification")


class Inbox(models.Model):
    """Wherever an address leads. It outlives the reports, so it does not hold the address."""

    digest = models.CharField(unique=True)
    # Only ever sent to the address itself, so whoever has it may confirm and unsubscribe.
    token = models.CharField(default=ids.secret, unique=True)
    # The id of the invitation that it has had and not answered. Until it does, it gets no other.
    invitation = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"inbox {self.pk}"


class Recipient(models.Model):
    """An address that hears about one report, or about one topic of someone who has no report."""

    class State(models.TextChoices):
        UNCONFIRMED = "unconfirmed"
        CONFIRMED = "confirmed"
        STOPPED = "stopped"

    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="recipients")
    topic = models.CharField(blank=True)
    inbox = models.ForeignKey(Inbox, models.PROTECT, related_name="recipients")
    channel = models.CharField(_("channel"), choices=Channel)
    # An email address, a number in E.164, or a browser's push endpoint.
    address = models.CharField(_("address"))
    push_keys = models.JSONField(default=dict)
    state = models.CharField(choices=State)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["topic", "report", "address"], nulls_distinct=False, name="one_recipient"
            )
        ]
        indexes = [words_index("recipients_by_address", "address")]

    def __str__(self) -> str:
        return self.get_channel_display() if self.channel == Channel.PUSH else self.address


class Purpose(models.TextChoices):
    INVITATION = "invitation", _("Invitation to confirm")
    NEWS = "news", _("News")
    MATCH = "match", _("Likely match")
    IMPORTED_MATCH = "imported match", _("Likely match from an import")
    CHIP = "chip", _("Same microchip")
    DIGEST = "digest", _("Daily digest")
    QUESTION = "question", _("Does it still stand?")


class MessageQuerySet(models.QuerySet["Message"]):
    def due(self) -> Self:
        """What waits for an unconfirmed address is held, apart from its invitation."""
        allowed = Q(recipient__state=Recipient.State.CONFIRMED) | Q(purpose=Purpose.INVITATION)
        return self.filter(allowed, state=Message.State.WAITING, due_at__lte=timezone.now())


class Message(models.Model):
    """A line in the outbox. Once sent it loses its text, and stays so that its key is spent."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Could not be sent")
        DROPPED = "dropped", _("No longer needed")

    public_id = models.CharField(default=ids.public_id)
    recipient = models.ForeignKey(
        Recipient, models.CASCADE, related_name="messages", verbose_name=_("recipient")
    )
    key = models.CharField()
    purpose = models.CharField(_("purpose"), choices=Purpose)
    language = models.CharField()
    subject = models.CharField()
    body = models.TextField()
    link = models.CharField()
    # The other report of a match, and its public picture.
    other = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="+")
    crop = models.ForeignKey(Crop, models.SET_NULL, null=True, related_name="+")

    state = models.CharField(_("state"), choices=State, default=State.WAITING)
    attempts = models.SmallIntegerField(_("attempts"), default=0)
    problem = models.CharField(_("problem"), blank=True)
    created_at = models.DateTimeField(_("written"), default=timezone.now)
    # While a worker is sending it, this is when that worker is presumed dead.
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(_("sent"), null=True)

    objects = MessageQuerySet.as_manager()

    class Meta:
        verbose_name = _("outgoing message")
        verbose_name_plural = _("outgoing messages")
        constraints = [models.UniqueConstraint("recipient", "key", name="once_per_key")]
        indexes = [
            models.Index("due_at", condition=Q(state="waiting"), name="waiting_messages"),
            models.Index("id", condition=Q(state="failed"), name="failed_messages"),
        ]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} {self.public_id}"


class Notice(models.Model):
    """A candidate that a report's people have been told of, or will be. It outlives any ranking."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="notices", db_index=False)
    other = models.ForeignKey(Report, models.CASCADE, related_name="+")
    # The strongest that it has had, so a verdict that wavers alerts once.
    verdict = models.CharField()
    noted_at = models.DateTimeField(default=timezone.now)
    digested = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("report", "other", name="one_notice_per_pair")]
        indexes = [models.Index("noted_at", condition=Q(digested=False), name="fresh_notices")]

    def __str__(self) -> str:
        return f"report {self.other_id} for report {self.report_id}"


class Standing(models.Model):
    """When a report was last known to stand, and whether its people have been asked since."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="standing")
    since = models.DateTimeField(default=timezone.now)
    asked_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"standing of report {self.report_id}"


class PushKey(models.Model):
    """The site's one VAPID key. Browsers accept notifications signed by it alone."""

    private = models.CharField()

    def __str__(self) -> str:
        return "push key"
