from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import Organisation, User
from webapp.indexing import bare, words_index
from webapp.places.fields import degrees
from webapp.reports.actors import Actor
from webapp.reports.chips import normalise
from webapp.reports.grid import cell_centre


class Kind(models.TextChoices):
    LOST = "lost", _("Lost")
    FOUND = "found", _("Found")
    SIGHTED = "sighted", _("Seen")
    REGISTERED = "registered", _("Safe at home")


class Species(models.TextChoices):
    DOG = "dog", _("Dog")
    CAT = "cat", _("Cat")
    RABBIT = "rabbit", _("Rabbit")
    BIRD = "bird", _("Bird")
    HORSE = "horse", _("Horse")
    OTHER = "other", _("Another animal")


class Sex(models.TextChoices):
    FEMALE = "female", _("Female")
    MALE = "male", _("Male")


class Status(models.TextChoices):
    # A search is a report that its sender has not chosen to make. It gets no public picture.
    SEARCH = "search", _("Search")
    DRAFT = "draft", _("Draft")
    OPEN = "open", _("Open")
    CLOSED = "closed", _("Closed")
    # Nobody said that it still stands.
    ARCHIVED = "archived", _("Archived")


class Visibility(models.TextChoices):
    PUBLIC = "public", _("Public")
    PRIVATE = "private", _("Private")


UNPUBLISHED = (Status.SEARCH, Status.DRAFT)
# A registered pet is never shown to anyone else.
PUBLIC_KINDS = (Kind.LOST, Kind.FOUND, Kind.SIGHTED)
PUBLIC_KIND_CHOICES = [(kind.value, kind.label) for kind in PUBLIC_KINDS]
# A report with no photo needs one of these.
DESCRIBING = ("description", "colour", "breed", "chips")

_MATCHED = Q(status=Status.OPEN, hidden=False)
PUBLIC = Q(hidden=False, visibility=Visibility.PUBLIC, deceased=False, kind__in=PUBLIC_KINDS)
_LISTED = Q(status=Status.OPEN) & PUBLIC
_REAL_AND_LISTED = _LISTED & Q(is_test=False)
LATEST_DAY_FIRST = (F("date").desc(nulls_last=True), F("id").desc())
# With these beside its keys, an index answers a list's filters without the table.
_FILTERED_BY = ["kind", "species", "colour", "date"]
_HELD_AS = ["organisation", "kind", "deceased", "is_test"]


def _owned_by(actor: Actor) -> Q:
    if actor.partner:
        return Q(organisation=actor.partner)
    own = Q(pk__in=actor.report_ids)
    if actor.user is None:
        return own
    # As a subquery beside an OR, this would have Postgres read every report.
    joined = list(Organisation.objects.open_to(actor.user).values_list("pk", flat=True))
    return own | Q(owner=actor.user) | Q(organisation__in=joined)


def _managed_by(actor: Actor) -> Q:
    own = _owned_by(actor)
    # Not even an operator looks at someone's search.
    return own | ~Q(status__in=UNPUBLISHED) if actor.user and actor.user.is_staff else own


class ReportQuerySet(models.QuerySet["Report"]):
    def in_pool(self, test_pool: int | None) -> Self:
        """One organisation's test reports or, for None, the real ones."""
        if test_pool is None:
            return self.filter(is_test=False)
        return self.filter(is_test=True, organisation=test_pool)

    def real(self) -> Self:
        return self.in_pool(None)

    def visible_to(self, actor: Actor) -> Self:
        return self.in_pool(actor.test_pool).filter(_LISTED | _managed_by(actor))

    def managed_by(self, actor: Actor) -> Self:
        return self.in_pool(actor.test_pool).filter(_managed_by(actor))

    def owned_by(self, actor: Actor) -> Self:
        """Without an operator's reach."""
        return self.in_pool(actor.test_pool).filter(_owned_by(actor))

    def published(self) -> Self:
        return self.exclude(status__in=UNPUBLISHED)

    def listed(self, test_pool: int | None = None) -> Self:
        """Those that anyone may see, and the only ones that appear among candidates."""
        return self.in_pool(test_pool).filter(_LISTED)

    def matched(self) -> Self:
        """Of every pool: the listed ones, and those that are matched in private."""
        return self.filter(_MATCHED)

    def without_photo(self) -> Self:
        return self.exclude(crops__failed=False).exclude(uploads__state="waiting")

    def lock(self, report_id: int) -> "Report | None":
        """Whoever changes a report or its crops takes this first. None if it was deleted."""
        return self.select_for_update(no_key=True).filter(pk=report_id).first()


class Report(models.Model):
    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    # Whoever has it manages the report, with no account.
    secret = models.CharField(default=ids.secret, editable=False)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    organisation = models.ForeignKey(
        Organisation, models.PROTECT, null=True, blank=True, db_index=False
    )
    external_id = models.CharField(max_length=255, blank=True)
    # Made with an API key. Its partner hears by webhook, and nobody is mailed.
    from_partner = models.BooleanField(db_default=False, default=False, editable=False)
    # Made with a test key. Only its organisation's test keys and test reports ever meet it.
    is_test = models.BooleanField(db_default=False, default=False, editable=False)
    status = models.CharField(choices=Status, default=Status.SEARCH)
    visibility = models.CharField(choices=Visibility, default=Visibility.PUBLIC)
    # By an operator. Its sender still sees it, and it is matched with nothing.
    hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    published_at = models.DateTimeField(null=True, editable=False)

    # Blank only in a search, which then looks at every kind.
    kind = models.CharField(choices=Kind, blank=True)
    species = models.CharField(_("kind of animal"), choices=Species, blank=True)
    name = models.CharField(_("name"), max_length=80, blank=True)
    breed = models.CharField(_("breed"), max_length=80, blank=True)
    colour = models.CharField(_("colour"), max_length=80, blank=True)
    sex = models.CharField(_("sex"), choices=Sex, blank=True)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    date = models.DateField(_("date"), null=True, blank=True)
    # The town, which is all of the place's name that the public sees.
    area = models.CharField(_("town"), max_length=200, blank=True)
    cell_latitude = models.FloatField(null=True, editable=False)
    cell_longitude = models.FloatField(null=True, editable=False)

    # Private, as the sender gave them.
    place = models.CharField(_("place"), max_length=200, blank=True)
    latitude = degrees(90)
    longitude = degrees(180)
    contact = models.CharField(_("phone or email"), max_length=200, blank=True)
    # That of the sender's browser, for what is sent to them later.
    language = models.CharField(default="en", editable=False)
    # Without spaces or dashes, in capitals.
    chips = ArrayField(models.CharField(max_length=32), default=list, blank=True)
    # How many numbers it has held since it was published.
    chips_tried = models.IntegerField(default=0, editable=False)
    deceased = models.BooleanField(_("the animal has died"), default=False)
    show_contact = models.BooleanField(_("show how to reach me"), default=False)

    objects = ReportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["external_id", "kind", "organisation", "is_test"],
                condition=~Q(external_id=""),
                nulls_distinct=False,
                name="one_report_per_external_id",
            ),
            models.CheckConstraint(
                condition=Q(status__in=UNPUBLISHED) | ~Q(kind=""), name="published_has_a_kind"
            ),
            models.CheckConstraint(
                condition=Q(is_test=False) | Q(from_partner=True, organisation__isnull=False),
                name="test_has_a_partner",
            ),
        ]
        indexes = [
            models.Index(fields=["status", "-published_at"]),
            GinIndex(fields=["chips"], name="reports_by_chip"),
            words_index("reports_by_words", "external_id", "name", "breed", "colour", "area"),
            words_index("reports_by_bare_contact", bare("contact")),
            models.Index(
                fields=["-published_at", "-id"],
                include=["cell_latitude", "cell_longitude", *_FILTERED_BY],
                condition=_REAL_AND_LISTED,
                name="listed_by_time",
            ),
            models.Index(
                fields=["kind", "species"],
                include=["published_at", "id", "cell_latitude", "cell_longitude", "colour", "date"],
                condition=_REAL_AND_LISTED,
                name="listed_by_kind",
            ),
            models.Index(
                fields=["cell_latitude", "cell_longitude"],
                include=["published_at", "id", *_FILTERED_BY],
                condition=_REAL_AND_LISTED,
                name="listed_by_cell",
            ),
            models.Index(*LATEST_DAY_FIRST, include=["status", *_HELD_AS], name="reports_by_day"),
            models.Index(
                F("status").desc(), *LATEST_DAY_FIRST, include=_HELD_AS, name="reports_by_status"
            ),
            models.Index(
                *("organisation", "status", "kind", *LATEST_DAY_FIRST),
                include=["deceased", "is_test", "hidden"],
                name="reports_by_holder",
            ),
            models.Index(fields=["organisation", "id"], name="newest_by_holder"),
            models.Index(Upper("contact"), name="reports_by_contact"),
            models.Index("id", condition=Q(hidden=True), name="hidden_reports"),
            models.Index("created_at", condition=Q(is_test=True), name="test_reports"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.name or self.external_id or self.public_id}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.cell_latitude = cell_centre(self.latitude)
        self.cell_longitude = cell_centre(self.longitude)
        self.chips = [normalise(number) for number in self.chips]
        super().save(*args, **kwargs)

    @property
    def test_pool(self) -> int | None:
        """Each organisation has its own. None for a real report."""
        return self.organisation_id if self.is_test else None

    @property
    def is_published(self) -> bool:
        return self.status not in UNPUBLISHED

    @property
    def is_compared(self) -> bool:
        return not self.hidden and self.status not in (Status.CLOSED, Status.ARCHIVED)

    @property
    def is_private(self) -> bool:
        """Whether it stays off the lists, and out of others' candidates, even while it is open."""
        return self.deceased or self.kind == Kind.REGISTERED or self.visibility != Visibility.PUBLIC

    @property
    def is_listed(self) -> bool:
        """Within its pool."""
        return self.status == Status.OPEN and not self.hidden and not self.is_private

    @property
    def is_described(self) -> bool:
        return any(getattr(self, field) for field in DESCRIBING)

    @property
    def has_photo(self) -> bool:
        return not Report.objects.without_photo().filter(pk=self.pk).exists()

    @property
    def public_external_id(self) -> str:
        """A shelter's number is for quoting, but a partner's may be its user's address."""
        is_vouched_for = self.organisation is None or self.organisation.verified
        return self.external_id if is_vouched_for and not self.from_partner else ""

    @property
    def public_contact(self) -> str:
        return self.contact if self.show_contact else ""


class Change(models.Model):
    """The latest change of each published report, deleted ones too. See `changes.py`."""

    report_id = models.BigIntegerField(unique=True)
    public_id = models.CharField()
    # With these, a deletion is told only to those who could see the report.
    organisation_id = models.BigIntegerField(null=True)
    external_id = models.CharField(default="")
    is_test = models.BooleanField(default=False)
    was_listed = models.BooleanField(default=False)
    is_open = models.BooleanField(default=True)
    # Those that held it before it moved.
    former_organisation_ids = ArrayField(models.BigIntegerField(), default=list, db_default=[])

    class Meta:
        indexes = [
            models.Index(fields=["organisation_id", "id"], name="changes_by_holder"),
            GinIndex(fields=["former_organisation_ids"], name="changes_by_former_holder"),
        ]

    def __str__(self) -> str:
        return f"{self.pk}: {self.public_id}"
