"""A year of a made-up site, written by Postgres itself.

Every share is the same at every size, so each town, shelter and coordinator grows with the site.
"""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, models, transaction
from django.utils import timezone

from benchmarks.scale_parts import dealings
from webapp.accounts.models import Organisation, User
from webapp.matching import matchers
from webapp.matching.models import Ranking
from webapp.reports.models import Change, Report
from webapp.shelters.models import Event, Stay
from webapp.uploads.models import Crop, Upload

SHELTERS, TOWNS = 20, 200
# The largest town, in which the first shelter stands. It has a seventh of the reports.
AUSTIN = (30.27, -97.74)
PICTURE = "picture.jpg"

# Half are shelters' animals, and a quarter of those are the first shelter's.
_DRAWS = f"""
    CREATE TEMPORARY TABLE drawn ON COMMIT DROP AS
    SELECT *, CASE
            WHEN %(all_listed)s OR kind = 'registered' THEN 'open'
            WHEN sheltered AND fate >= 0.8 THEN 'closed'
            WHEN sheltered THEN CASE WHEN days < 100 THEN 'open' ELSE 'archived' END
            WHEN fate < CASE WHEN days < 74 THEN 0.75 ELSE 0.1 END THEN 'open'
            ELSE CASE WHEN fate < 0.6 THEN 'closed' ELSE 'archived' END
        END AS status,
        CASE WHEN sheltered THEN shelter ELSE town END AS near
    FROM (
        SELECT *, sender < 0.5 AS sheltered, CASE
                WHEN sender < 0.62 THEN 'found' WHEN sender < 0.7 THEN 'sighted'
                WHEN sender < 0.96 OR %(all_listed)s THEN 'lost' ELSE 'registered'
            END AS kind,
            now() - days * interval '1 day' AS at
        FROM (
            SELECT n, 365.0 * (%(count)s - n)::float / %(count)s AS days, random() AS sender,
                random() AS fate, random() AS look, random() AS luck,
                floor({SHELTERS} ^ random())::int AS shelter, floor({TOWNS} ^ random())::int AS town
            FROM generate_series(1, %(count)s) n
        ) dice
    ) kinds
"""
_PLACED = f"""(
    SELECT *,
        CASE WHEN luck > 0.01 THEN town_y + off * north END AS y,
        CASE WHEN luck > 0.01 THEN town_x + off * east END AS x
    FROM (
        SELECT *, CASE WHEN sheltered THEN 0 ELSE 0.08 END AS off,
            {AUSTIN[0]} + (near - 1) * 37 %% 101 / 8.0 AS town_y,
            {AUSTIN[1]} + (near - 1) * 53 %% 103 / 5.0 AS town_x,
            random_normal() AS north, random_normal() AS east
        FROM drawn
    ) scattered
) placed"""


def one_of(*words: str) -> str:
    """The earlier ones are the commoner."""
    listed = ", ".join(f"'{word}'" for word in words)
    return f"(ARRAY[{listed}])[floor({len(words) + 1} ^ random())]"


def insert(table: type[models.Model], rows: str, **columns: str) -> None:
    """`columns` are SQL over the FROM clause `rows`. The others get their defaults."""
    names, values, defaults = [], [], []
    for field in table._meta.concrete_fields:
        if field.name in columns:
            values.append(columns[field.name])
        elif field.name == "public_id":
            values.append("left(md5(random()::text), 12)")
        elif not (field.primary_key or field.generated or field.has_db_default()):
            values.append(f"%s::{field.db_type(connection)}")
            defaults.append(_default(field))
        else:
            continue
        names.append(f'"{field.column}"')
    statement = f"INSERT INTO {table._meta.db_table} ({', '.join(names)})"
    connection.cursor().execute(f"{statement} SELECT {', '.join(values)} FROM {rows}", defaults)


def _default(field: Any) -> Any:
    if getattr(field, "auto_now_add", False):
        return timezone.now()
    value = field.get_default()
    return value if isinstance(field, ArrayField) else field.get_db_prep_save(value, connection)


def fill(count: int, picture: bytes, encoder_version: str, all_listed: bool = False) -> None:
    """An empty database. With `all_listed`, every report is public, and nothing has come of any."""
    if not default_storage.exists(PICTURE):
        default_storage.save(PICTURE, ContentFile(picture))
    with transaction.atomic(), connection.cursor() as cursor:
        # Checking each row's foreign keys would take most of the time.
        cursor.execute("SET LOCAL session_replication_role = replica; SELECT setseed(0)")
        matchers.start_with("made-up encoder", lambda name: encoder_version)
        _organisations()
        cursor.execute(_DRAWS, {"count": count, "all_listed": all_listed})
        _reports(count, all_listed)
        _photos()
        cursor.execute("ANALYZE reports_report")
        if all_listed:
            # Or one new report would have its neighbours ranked, and then theirs, without end.
            insert(Ranking, "drawn", report="n", position=str(count))
        else:
            dealings.fill(insert)
    # As autovacuum leaves a site.
    connection.cursor().execute("VACUUM ANALYZE")


def _organisations() -> None:
    """Shelters 1 to 20, their coordinator, and a partner app."""
    for number in range(SHELTERS):
        north, east = AUSTIN[0] + number * 37 % 101 / 8, AUSTIN[1] + number * 53 % 103 / 5
        place = {"area": f"Town {number + 1}", "latitude": north, "longitude": east}
        Organisation.objects.create(name=f"Shelter {number + 1}", verified=True, **place)
    for kind in ("coordinator", "partner"):
        Organisation.objects.create(name=kind, kind=kind, verified=True)
    Organisation.objects.verified_shelters().update(coordinator=SHELTERS + 1, hold_days=7)


def _reports(count: int, all_listed: bool) -> None:
    insert(User, f"generate_series(1, {count // 10}) n", email="'person' || n || '@example.org'")
    # A fiftieth of the people's reports come through the partner.
    by_partner, rare = "NOT sheltered AND n %% 50 = 0", f"NOT {all_listed} AND random() <"
    insert(
        Report,
        f"{_PLACED} ORDER BY n",
        kind="kind",
        status="status",
        owner="CASE WHEN NOT sheltered AND n %% 5 = 1 THEN n / 10 + 1 END",
        organisation=f"CASE WHEN sheltered THEN shelter WHEN {by_partner} THEN {SHELTERS + 2} END",
        from_partner=by_partner,
        external_id=f"CASE WHEN sheltered OR {by_partner} THEN 'A' || 1000000 + n ELSE '' END",
        hidden=f"{rare} 0.01",
        deceased=f"{rare} 0.005",
        created_at="at",
        published_at="at",
        date="at::date",
        species=one_of("dog", "cat", "dog", "cat", "", "other", "rabbit"),
        name=one_of("", "Luna", "Max", "Bella", "Milo", "Daisy", "Rocky", "Mel", "Thor", "Pipoca"),
        breed=one_of("Mixed", "", "Domestic Shorthair", "Labrador", "Pit Bull", "Beagle", "Collie"),
        colour=one_of("Black", "Brown", "White", "Black and tan", "Tabby", "Grey", "Brindle"),
        sex=one_of("male", "female", ""),
        description="'Friendly, with a red collar. Last seen near the park at number ' || n %% 900",
        area="'Town ' || near",
        place="n %% 900 || ' Oak Street, Town ' || near",
        latitude="y",
        longitude="x",
        cell_latitude="round((floor(y * 100)::numeric + 0.5) / 100, 3)",
        cell_longitude="round((floor(x * 100)::numeric + 0.5) / 100, 3)",
        contact="CASE WHEN sheltered THEN '' ELSE 'sender' || n || '@example.org' END",
        chips="CASE WHEN n %% 4 = 0 THEN ARRAY[(985000000000000 + n)::text] ELSE '{}' END",
    )
    copied = {name: name for name in ("public_id", "organisation_id", "external_id")}
    opened = {"was_listed": "kind <> 'registered'", "is_open": "status = 'open'"}
    moved = "organisation_id = 2 AND id %% 20 = 0"
    opened["former_organisation_ids"] = f"CASE WHEN {moved} THEN ARRAY[1] ELSE '{{}}' END"
    insert(Change, "reports_report ORDER BY id", report_id="id", **copied, **opened)
    in_care = "status = 'open' AND days < 45 * look"
    insert(
        Stay,
        "drawn WHERE sheltered",
        report="n",
        number="'A' || 1000000 + n",
        kennel="'K' || n %% 200",
        hold_until="at::date + 7",
        whereabouts=f"""CASE WHEN {in_care} THEN 'in_care'
            WHEN status = 'closed' THEN 'returned' ELSE 'adopted' END""",
        left_on=f"CASE WHEN NOT ({in_care}) THEN at::date + least(45 * look, days)::int END",
        matchable_until=f"CASE WHEN NOT (status = 'closed' OR {in_care}) THEN at::date + 101 END",
    )
    insert(Event, "drawn WHERE sheltered", stay="n", kind="'arrived'", organisation="shelter")


def _photos() -> None:
    """One report in 21 has none. All share a file, and none is taken for a copy of another."""
    file = f"'{PICTURE}'"
    digest = "md5(n::text) || md5(n::text)"
    pictured = "drawn WHERE n %% 21 > 0 ORDER BY n"
    read = {"name": file, "file": file, "state": "'read'", "is_video": "false"}
    insert(Upload, pictured, report="n", sha256=digest, **read)
    insert(
        Crop,
        "uploads_upload ORDER BY id",
        report="report_id",
        upload="id",
        frame=file,
        picture=file,
        detections="""'{"animals": [], "people": []}'""",
        box="'{0.1, 0.1, 0.9, 0.9}'",
        fingerprint="decode(repeat(encode(sha512(id::text::bytea), 'hex'), 32), 'hex')",
    )
