"""What has come of a made-up site's reports: rankings, matches, claims, alerts and flags."""

from collections.abc import Callable

from django.db import connection

from webapp.alerts import models as alerts
from webapp.api.models import FollowedJob
from webapp.claims.models import Conversation, Message, Reunion
from webapp.matching.models import Candidate, Match
from webapp.moderation.models import Entry, Flag
from webapp.shelters.models import Double
from webapp.webhooks.models import Delivery, Webhook

_CANDIDATES = 10
# Each report in turn on its side, among the open ones or the others.
_SEATS = """
    CREATE TEMPORARY TABLE seat ON COMMIT DROP AS
    SELECT *, row_number() OVER (side ORDER BY id) - 1 AS number, count(*) OVER side AS seats
    FROM (
        SELECT report.id, crop.id AS crop, published_at AS at, kind = 'lost' AS lost,
            status = 'open' AS open
        FROM reports_report report JOIN uploads_crop crop ON crop.report_id = report.id
        WHERE kind <> 'registered'
    ) pictured WINDOW side AS (PARTITION BY lost, open);
    CREATE TEMPORARY TABLE line ON COMMIT DROP AS
    SELECT ours.id AS report, theirs.id AS other, ours.crop, theirs.crop AS other_crop, rank,
        ours.lost, ours.open, ours.at, rank = 1 AND random() < 0.3 AS promising, random() AS luck
    FROM seat ours
    JOIN (SELECT DISTINCT lost, open, seats FROM seat) facing
        ON facing.lost <> ours.lost AND facing.open = ours.open
    CROSS JOIN generate_series(1, CASE WHEN ours.open THEN %s ELSE 1 END) rank
    JOIN seat theirs ON (theirs.lost, theirs.open) = (facing.lost, facing.open)
        AND theirs.number = (ours.number * facing.seats / ours.seats + rank) %% facing.seats
"""


def fill(insert: Callable[..., None]) -> None:
    connection.cursor().execute(_SEATS, [_CANDIDATES])
    insert(
        Candidate,
        "line WHERE open ORDER BY report, rank",
        **{name: name for name in ("report", "other", "crop", "other_crop", "rank")},
        score="0.5 - rank / 100.0",
        probability="CASE WHEN promising THEN 0.1 + 0.4 * luck ELSE 0.001 END",
        verdict="CASE WHEN promising THEN 'possible' ELSE 'weak' END",
        look_alike="false",
    )
    pair = {"first": "least(report, other)", "second": "greatest(report, other)"}
    state = "CASE WHEN luck < 0.2 THEN 'rejected' ELSE 'suggested' END"
    once = "line WHERE promising ORDER BY report ON CONFLICT DO NOTHING"
    insert(Match, once, **pair, state=state, created_at="at")
    told = {"report": "report", "other": "other", "verdict": "'possible'", "noted_at": "at"}
    insert(alerts.Notice, "line WHERE promising", **told, digested="true")
    _claims(insert)
    _alerts(insert)
    _upkeep(insert)


def _claims(insert: Callable[..., None]) -> None:
    insert(
        Conversation,
        "line WHERE lost AND rank = 1 AND luck > 0.6 ORDER BY report",
        lost="report",
        found="other",
        opened_by="'guardian'",
        created_at="at",
    )
    insert(
        Message,
        "claims_conversation, generate_series(1, 3) turn ORDER BY id, turn",
        conversation="id",
        sender="CASE turn WHEN 2 THEN 'finder' ELSE 'guardian' END",
        text="'I think that this is my dog.'",
        read="turn < 3 OR id %% 20 > 0",
        created_at="created_at + turn * interval '1 minute'",
    )
    home = "reports_report WHERE kind = 'lost' AND status = 'closed'"
    insert(Reunion, home, lost="id", created_at="least(published_at + interval '3 days', now())")


def _alerts(insert: Callable[..., None]) -> None:
    insert(
        alerts.Inbox,
        "reports_report WHERE contact <> ''",
        id="id + 1000000000",
        digest="md5(contact)",
        token="md5(id::text)",
    )
    insert(
        alerts.Recipient,
        "reports_report WHERE contact <> ''",
        report="id",
        inbox="id + 1000000000",
        channel="'email'",
        address="contact",
        state="CASE WHEN id %% 5 = 0 THEN 'unconfirmed' ELSE 'confirmed' END",
    )
    # What was written to an address that never confirmed waits for ever.
    insert(
        alerts.Message,
        "alerts_recipient",
        recipient="id",
        key="'welcome'",
        purpose="'news'",
        state="CASE state WHEN 'confirmed' THEN 'sent' ELSE 'waiting' END",
        due_at="now() + interval '1 day'",
    )
    insert(alerts.Standing, "reports_report WHERE organisation_id IS NULL", report="id")


def _upkeep(insert: Callable[..., None]) -> None:
    insert(Flag, "reports_report WHERE id %% 90 = 0", report="id", reason="'scam'")
    insert(Entry, "reports_report WHERE id %% 20 = 0", verb="'reunited'", subject="public_id")
    neighbours = """(
        SELECT id, lag(id) OVER (PARTITION BY organisation_id, status ORDER BY id) AS before,
            published_at, status FROM reports_report
        WHERE kind = 'found' AND organisation_id IS NOT NULL
    ) sheltered WHERE before IS NOT NULL AND id %% 25 IN (1, (status <> 'open')::int)"""
    insert(
        Double,
        neighbours,
        first="before",
        second="id",
        reason="'photos'",
        state="CASE id %% 25 WHEN 0 THEN 'offered' ELSE 'dismissed' END",
        decided_at="CASE id %% 25 WHEN 1 THEN published_at END",
    )
    holders = "accounts_organisation WHERE id = 1 OR kind = 'partner'"
    hook = {"is_test": "false", "url": "'https://example.org/'", "events": "'{job.finished}'"}
    insert(Webhook, holders, organisation="id", **hook)
    lately = """reports_report report JOIN webhooks_webhook hook USING (organisation_id)
        WHERE published_at > now() - interval '29 days'"""
    insert(Delivery, lately, webhook="hook.id", event="'job.finished'", state="'delivered'")
    done = {"is_test": "false", "state": "'done'", "finished_at": "published_at"}
    insert(FollowedJob, lately, organisation="organisation_id", **done)
