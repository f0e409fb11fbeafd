from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import User
from webapp.alerts import recipients
from webapp.reports.models import Report

MOST_CHARACTERS = 2000


class Role(models.TextChoices):
    GUARDIAN = "guardian", _("Guardian")
    FINDER = "finder", _("Finder")


class Conversation(models.Model):
    """Between a guardian and a finder. One of them may be a guest, who has no report."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    lost = models.ForeignKey(Report, models.CASCADE, null=True, related_name="+", db_index=False)
    found = models.ForeignKey(Report, models.CASCADE, null=True, related_name="+")
    opened_by = models.CharField(choices=Role)
    # Remembered, since a scammer could take the copied photo away afterwards.
    began_with_copy = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    guest_address = models.CharField(blank=True)
    guest_language = models.CharField(blank=True)
    guest_secret = models.CharField(default=ids.secret, editable=False)
    guest_user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    # One side has said that the animal is home, and the other has not yet.
    home_said_by = models.CharField(choices=Role, blank=True)
    ended_by = models.CharField(choices=Role, blank=True)
    # Then only the side that ended it can take it up again.
    blocked = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("lost", "found", name="one_conversation_per_pair")]

    def __str__(self) -> str:
        return self.public_id

    @property
    def topic(self) -> str:
        """What the guest agrees to be told about."""
        return f"claim:{self.pk}"


@receiver(post_delete, sender=Conversation)
def forget_guest_address(instance: Conversation, **_signal: object) -> None:
    recipients.forget(instance.topic)


class Block(models.Model):
    """Keeps an address from writing to a report, even after its own report is deleted."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    address_digest = models.CharField()

    def __str__(self) -> str:
        return f"block by report {self.report_id}"


class Reunion(models.Model):
    """An animal is home. With no `found`, it came some other way or the finder had no report."""

    lost = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="+")
    found = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="+")
    conversation = models.OneToOneField(
        Conversation, models.SET_NULL, null=True, related_name="reunion"
    )
    # Those that were open until then, which is what undoing it opens again.
    closed = models.ManyToManyField(Report, related_name="+")
    # Its own, since it outlives its reports and must never be counted.
    is_test = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"reunion {self.pk}"

    @property
    def reports(self) -> list[Report]:
        return [report for report in (self.lost, self.found) if report]


class Message(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text"
        PROOF = "proof"
        # The number is the text, and is emptied when its owner takes it back.
        PHONE = "phone"
        SAYS_HOME = "says-home"
        NOT_YET = "not-yet"
        REUNITED = "reunited"
        HOME_ELSEWHERE = "home-elsewhere"
        UNDONE = "undone"

    # What a person writes or presses. The site adds the others.
    SPOKEN = (Kind.TEXT, Kind.PROOF, Kind.PHONE, Kind.SAYS_HOME, Kind.NOT_YET)

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages")
    sender = models.CharField(choices=Role)
    kind = models.CharField(choices=Kind, default=Kind.TEXT)
    text = models.TextField(max_length=MOST_CHARACTERS, blank=True)
    read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index("id", condition=models.Q(read=False), name="unread_messages")]

    def __str__(self) -> str:
        return f"message {self.pk}"
