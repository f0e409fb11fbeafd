from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp import ids
from webapp.accounts.models import Organisation
from webapp.reports.actors import Actor


class Scope(models.TextChoices):
    READ = "read", _("Read reports, matches and jobs")
    WRITE = "write", _("Create, change and delete reports, and decide on matches")
    SEARCH = "search", _("Search and compare by photo")
    MESSAGES = "messages", _("Read and answer claims")
    WEBHOOKS = "webhooks", _("Manage webhooks")


class KeyQuerySet(models.QuerySet["Key"]):
    def active(self) -> Self:
        return self.filter(revoked_at=None)


class Key(models.Model):
    """What a partner's program signs in with. Only a digest of its token is kept."""

    public_id = models.CharField(default=ids.public_id, unique=True, editable=False)
    organisation = models.ForeignKey(
        Organisation, models.CASCADE, related_name="keys", verbose_name=_("organisation")
    )
    name = models.CharField(_("name"), max_length=80)
    is_test = models.BooleanField(_("test key"))
    scopes = ArrayField(models.CharField(choices=Scope))
    # Web pages at these origins may read the answers.
    origins = ArrayField(models.CharField(), default=list, blank=True)
    quota = models.PositiveIntegerField(_("requests an hour"))

    digest = models.CharField(unique=True, editable=False)
    # The token's last characters, by which people tell their keys apart.
    hint = models.CharField(editable=False)
    # After a rotation the token before goes on working for a while.
    old_digest = models.CharField(db_index=True, editable=False)
    old_until = models.DateTimeField(null=True, editable=False)

    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(_("last used"), null=True, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    objects = KeyQuerySet.as_manager()

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return f"{self.name} (…{self.hint})"

    @property
    def actor(self) -> Actor:
        return Actor(partner=self.organisation, is_test=self.is_test)

    @property
    def is_rotating(self) -> bool:
        return self.old_until is not None and self.old_until > timezone.now()


class Receipt(models.Model):
    """The answer to a request that had an Idempotency-Key, kept to be given again."""

    key = models.ForeignKey(Key, models.CASCADE, related_name="+", db_index=False)
    idempotency_key = models.CharField()
    request_digest = models.CharField()
    status = models.SmallIntegerField()
    location = models.CharField()
    # JSON as text, since jsonb would reorder it. Of what people wrote it holds only the ids.
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("key", "idempotency_key", name="one_receipt")]

    def __str__(self) -> str:
        return f"receipt {self.pk}"
