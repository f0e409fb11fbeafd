from datetime import timedelta

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import Organisation, Role, User
from webapp.indexing import words_index
from webapp.reports.models import Report
from webapp.uploads.models import Upload

SOON = timedelta(days=2)


class Whereabouts(models.TextChoices):
    IN_CARE = "in_care", _("In care")
    FOSTERED = "fostered", _("In a foster home")
    ADOPTED = "adopted", _("Adopted")
    TRANSFERRED = "transferred", _("Transferred")
    RELEASED = "released", _("Released")
    # It is gone, and nobody said where.
    LEFT = "left", _("No longer here")
    RETURNED = "returned", _("Back with its guardian")
    DIED = "died", _("Died")


class Stay(models.Model):
    """What a shelter knows of an animal, beyond its report."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="stay")
    # What a caller quotes. Unlike `Report.external_id`, it stays with an animal that moves.
    number = models.CharField(_("animal number"), max_length=255, blank=True, db_index=True)
    kennel = models.CharField(_("kennel"), max_length=80, blank=True)
    hold_until = models.DateField(_("stray hold ends"), null=True, blank=True)
    whereabouts = models.CharField(choices=Whereabouts, default=Whereabouts.IN_CARE)
    left_on = models.DateField(null=True, blank=True)
    # Public, so an organisation and never an adopter. Blank means the shelter itself.
    ask = models.CharField(_("whom to ask"), max_length=200, blank=True)
    matchable_until = models.DateField(null=True, blank=True, db_index=True)

    class Meta:
        indexes = [
            words_index("stays_by_words", "number", "kennel"),
            models.Index(fields=["hold_until"], name="stays_by_hold"),
        ]

    def __str__(self) -> str:
        return self.number or str(self.report_id)

    @property
    def is_in_care(self) -> bool:
        return self.whereabouts == Whereabouts.IN_CARE

    @property
    def has_moved_on(self) -> bool:
        """Alive, and with someone other than its guardian or the shelter."""
        return self.whereabouts not in (Whereabouts.IN_CARE, Whereabouts.RETURNED, Whereabouts.DIED)

    @property
    def is_on_hold(self) -> bool:
        return self.hold_until is not None and self.hold_until >= timezone.localdate()

    @property
    def hold_ends_soon(self) -> bool:
        return self.hold_until is not None and self.hold_until <= timezone.localdate() + SOON


class Event(models.Model):
    """A line of an animal's history, which only its shelter's people read."""

    class Kind(models.TextChoices):
        ARRIVED = "arrived", _("Arrived")
        KENNEL = "kennel", _("Changed kennel")
        # Its `detail` is one of `Whereabouts`.
        WENT = "went", _("Went")
        MOVED = "moved", _("Moved to another shelter")
        MERGED = "merged", _("Merged with another record")
        UNMERGED = "unmerged", _("Merge undone")

    stay = models.ForeignKey(Stay, models.CASCADE, related_name="history")
    kind = models.CharField(choices=Kind)
    date = models.DateField(default=timezone.localdate)
    # Who held the animal until then.
    organisation = models.ForeignKey(Organisation, models.SET_NULL, null=True, related_name="+")
    detail = models.CharField(blank=True)
    # For a move: the id under which that organisation's own software still lists the animal.
    external_id = models.CharField(blank=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["date", "pk"]
        indexes = [
            models.Index(
                fields=["organisation"], condition=Q(kind="moved"), name="moves_by_organisation"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} on {self.date}"

    @property
    def summary(self) -> str:
        if self.kind == self.Kind.WENT:
            return str(Whereabouts(self.detail).label)
        return ": ".join(filter(None, (self.get_kind_display(), self.detail)))


class Invitation(models.Model):
    """A link for many people, or one that was mailed to a single person."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="invitations")
    token = models.CharField(default=ids.secret, unique=True, editable=False)
    # None in a coordinator's link, by which whole shelters join.
    role = models.IntegerField(choices=Role, null=True)
    email = models.EmailField(blank=True)
    # The same for each spelling of the address. It outlives a withdrawal, to limit pestering.
    digest = models.CharField(blank=True, db_index=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation to {self.organisation}"


class Double(models.Model):
    """Two found reports that may list one animal, and what became of that."""

    class Reason(models.TextChoices):
        CHIP = "chip", _("Same microchip")
        NUMBER = "number", _("Same animal number")
        COPY = "copy", _("The very same photo")
        PHOTOS = "photos", _("The photos are much alike")

    class State(models.TextChoices):
        OFFERED = "offered"
        DISMISSED = "dismissed"
        MERGED = "merged"

    first = models.ForeignKey(Report, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Report, models.CASCADE, related_name="+")
    reason = models.CharField(choices=Reason)
    state = models.CharField(choices=State, default=State.OFFERED)
    decided_at = models.DateTimeField(null=True)
    # While it is only offered: the one that `proposed_by` would close.
    dropped = models.ForeignKey(Report, models.CASCADE, null=True, related_name="+")
    proposed_by = models.ForeignKey(Organisation, models.SET_NULL, null=True, related_name="+")
    # What the merge gave the kept report, which undoing it takes away again.
    added_details = models.JSONField(default=dict)
    added_photos = models.ManyToManyField(Upload, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint("first", "second", name="one_double_per_pair"),
            models.CheckConstraint(condition=Q(first__lt=F("second")), name="double_in_order"),
        ]
        indexes = [
            models.Index("proposed_by", "id", condition=Q(state="offered"), name="offered_doubles"),
            models.Index(fields=["decided_at"], name="doubles_by_decision"),
        ]

    def __str__(self) -> str:
        return f"reports {self.first_id} and {self.second_id}"

    @property
    def reports(self) -> list[Report]:
        return [self.first, self.second]

    @property
    def kept(self) -> Report:
        return self.second if self.dropped_id == self.first_id else self.first
