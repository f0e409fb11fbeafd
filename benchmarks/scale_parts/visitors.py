"""The people and programs that use a filled site, and the rows that each asks for."""

from dataclasses import dataclass

from django.test import Client

from webapp.accounts.models import Organisation, Role, User
from webapp.api.models import FollowedJob
from webapp.claims.models import Conversation
from webapp.imports.models import Import
from webapp.intake.models import Batch
from webapp.matching.models import Match
from webapp.partners import keys
from webapp.reports.models import Report


@dataclass(frozen=True)
class Visitor:
    client: Client
    # For each parameter in an address, by the words before it.
    ids: dict[str, object]


def visitors() -> dict[str, Visitor]:
    shelter, coordinator, partner = (
        Organisation.objects.filter(kind=kind).earliest("pk")
        for kind in ("shelter", "coordinator", "partner")
    )
    team, _ = Organisation.objects.get_or_create(name="team", kind="research")
    listed = Report.objects.listed()
    claims = Conversation.objects.filter(lost__in=listed, found__in=listed).order_by("-pk")
    claim = claims.filter(found__organisation=shelter, lost__owner__isnull=False)[0]
    shared = {
        "shelters": shelter.public_id,
        "new": "lost",
        "teams": team.public_id,
        "studies": team.studies.get_or_create(name="Koi")[0].public_id,
        "claims": claim.public_id,
        "paper": "a4",
        "suffix": "csv",
        "object_id": 1,
        "flags": 1,
    }
    lost = shared | _of_report(claim.lost) | {"role": "guardian"}
    lost["searches"] = _searched_as(claim.lost).public_id
    found = shared | _of_report(claim.found) | _of_holder(shelter) | {"role": "finder"}
    found["batches"] = Batch.objects.get_or_create(organisation=shelter)[0].public_id
    above = found | {"organisations": coordinator.public_id}
    relayed = shared | _of_report(listed.filter(organisation=partner).exclude(crops=None)[0])
    operator, _ = User.objects.get_or_create(
        email="o@example.org", is_staff=True, is_superuser=True
    )
    return {
        "anyone": Visitor(_client(Authorization="Bearer benchmark"), lost),
        "guardian": Visitor(_signed_in(claim.lost.owner), lost),
        "shelter": Visitor(_signed_in(_manager(shelter)), found),
        "coordinator": Visitor(_signed_in(_manager(coordinator)), above),
        "researcher": Visitor(_signed_in(_manager(team)), shared),
        "operator": Visitor(_signed_in(operator), lost),
        "shelter's key": Visitor(_with_key(shelter), found),
        "partner's key": Visitor(_with_key(partner), relayed | _of_holder(partner)),
    }


def _of_report(report: Report) -> dict[str, object]:
    crop, best = report.crops.get(), report.candidates.filter(other__in=Report.objects.listed())[0]
    match = Match.objects.filter(first__organisation=report.organisation, second__hidden=False)
    return dict.fromkeys(["reports", "animals", "flag"], report.public_id) | {
        "link": report.secret,
        "crops": crop.public_id,
        "uploads": crop.upload.public_id,
        "other_id": best.other.public_id,
        "matches": match.order_by("-pk").values_list("public_id", flat=True).first(),
    }


def _searched_as(report: Report) -> Report:
    search, is_new = Report.objects.get_or_create(status="search", owner=report.owner)
    if is_new:
        for line in report.candidates.all():
            line.pk, line.report = None, search
            line.save()
    return search


def _of_holder(holder: Organisation) -> dict[str, object]:
    done = {"organisation": holder, "name": "animals.csv", "state": "done"}
    return {
        "organisations": holder.public_id,
        "webhooks": holder.webhooks.get().public_id,
        "imports": Import.objects.get_or_create(**done)[0].public_id,
        "jobs": FollowedJob.objects.get_or_create(
            organisation=holder, is_test=False, state="failed"
        )[0].public_id,
        "keys": (holder.keys.first() or keys.create(holder)[0]).public_id,
    }


def _manager(organisation: Organisation) -> User:
    user, _ = User.objects.get_or_create(email=f"{organisation.kind}@example.org")
    organisation.memberships.get_or_create(user=user, role=Role.MANAGER)
    return user


def _client(**headers: str) -> Client:
    return Client(SERVER_NAME="localhost", headers=headers, raise_request_exception=False)


def _signed_in(user: User) -> Client:
    client = _client()
    client.force_login(user)
    return client


def _with_key(holder: Organisation) -> Client:
    holder.keys.filter(name="visitor").delete()
    return _client(Authorization=f"Bearer {keys.create(holder, 'visitor')[1]}")
