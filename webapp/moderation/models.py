from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from webapp.claims.models import Conversation, Role
from webapp.reports.models import Report


class Flag(models.Model):
    """A report or a conversation that waits for an operator. Who flagged it is not kept."""

    class Reason(models.TextChoices):
        SCAM = "scam", _("It looks like a scam")
        ABUSE = "abuse", _("It is cruel or offensive")
        PRIVACY = "privacy", _("It shows something private")
        OTHER = "other", _("Something else")

    # For a conversation, that of the side complained of, unless that is a guest.
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="+")
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    against = models.CharField(choices=Role, blank=True)
    reason = models.CharField(choices=Reason)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"flag {self.pk}"


class Ban(models.Model):
    """It outlives the account and the reports, so it holds no address."""

    digests = ArrayField(models.CharField())
    # The report that led to it, and those that lifting it shows again.
    report = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="+")
    hid = models.ManyToManyField(Report, related_name="bans")
    # Enough of each address for an operator to recognise it.
    hint = models.CharField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"ban {self.pk}"


class Verb(models.TextChoices):
    HIDDEN = "hidden", _("Report hidden")
    UNHIDDEN = "unhidden", _("Report shown again")
    DISMISSED = "dismissed", _("Flag dismissed")
    BANNED = "banned", _("Sender banned")
    UNBANNED = "unbanned", _("Ban lifted")
    REUNITED = "reunited", _("Reunion confirmed")
    REUNION_UNDONE = "reunion-undone", _("Reunion undone")
    ADDED = "added", _("Record added")
    CHANGED = "changed", _("Record changed")
    DELETED = "deleted", _("Record deleted")


class Entry(models.Model):
    """A line of the audit log. It outlives its subject, and names no person but an operator."""

    operator = models.CharField(blank=True)
    verb = models.CharField(choices=Verb)
    subject = models.CharField(blank=True)
    # What was done, where the verb does not say it all.
    detail = models.CharField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.verb} {self.subject}"


class Tally(models.Model):
    """How often someone has done something since their hour began."""

    key = models.CharField(primary_key=True)
    count = models.IntegerField()
    ends_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key


class Census(models.Model):
    """Figures that were counted ahead. See `census.py`."""

    name = models.CharField(primary_key=True)
    figures = models.JSONField()
    taken_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name


class UnansweredCodes(models.Model):
    """How many sign-in codes an inbox has had since it last answered. It holds no address."""

    digest = models.CharField(unique=True)
    count = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.count} unanswered codes"
