"""What must be true once the site has caught up. Each function yields what is not."""

import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from benchmarks.drill_parts.faults import query
from benchmarks.drill_parts.senders import Pair
from tests.harness.mail import MailReceiver
from tests.harness.web import WebReceiver

_WORK_OF_EACH_REPORT = """
    SELECT report.public_id, count(*) FILTER (WHERE upload.state = 'read' AND crop.picture <> ''
                                              AND embedding.crop_id IS NOT NULL), count(*)
    FROM reports_report report
    LEFT JOIN uploads_upload upload ON upload.report_id = report.id
    LEFT JOIN uploads_crop crop ON crop.upload_id = upload.id
    LEFT JOIN uploads_embedding embedding ON embedding.crop_id = crop.id
    WHERE report.status = 'open' GROUP BY 1
"""
_MATCHES = """
    SELECT one.public_id, other.public_id FROM matching_match
    JOIN reports_report one ON one.id = first_id JOIN reports_report other ON other.id = second_id
"""
_FILES = """
    SELECT file FROM uploads_upload UNION SELECT frame FROM uploads_crop
    UNION SELECT picture FROM uploads_crop WHERE picture <> ''
"""
_UNFINISHED = """
    SELECT 1 FROM jobs_job UNION SELECT 1 FROM webhooks_delivery WHERE state = 'waiting'
    UNION SELECT 1 FROM alerts_message WHERE state = 'waiting'
"""


def has_caught_up() -> bool:
    return not query(_UNFINISHED)


def reports(acknowledged: set[str], set_aside: str) -> Iterator[str]:
    work = {report: counts for report, *counts in query(_WORK_OF_EACH_REPORT)}
    for report in work.keys() - acknowledged - {set_aside}:
        yield f"{report} is a double"
    for report in acknowledged - {set_aside}:
        if work.get(report) != [1, 1]:
            yield f"{report} was not processed exactly once: {work.get(report)}"


def matches(pairs: list[Pair], mail: MailReceiver, webhook: WebReceiver) -> Iterator[str]:
    stored = set(map(frozenset, query(_MATCHES)))
    events = [json.loads(request.body)["data"] for request in webhook.requests]
    heard = {(event["report"], event["other_report"]) for event in events}
    for pair in pairs:
        if {pair.lost, pair.found} not in stored:
            yield f"{pair} has no match"
        if (pair.found, pair.lost) not in heard:
            yield f"{pair} had no webhook"
        # A repeat of one message keeps its id, and mail programs show it once.
        alerts = {m["Message-ID"] for m in mail.to(pair.guardian) if "microchip" in m["Subject"]}
        if pair.guardian and len(alerts) != 1:
            yield f"{pair} had {len(alerts)} alerts"


def files(data_dir: Path) -> Iterator[str]:
    named = {name for (name,) in query(_FILES)}
    stored = {str(path.relative_to(data_dir / "media")) for path in data_dir.glob("media/*/*/*")}
    to_sweep = {unquote(path.name) for path in data_dir.glob("unsettled/*")}
    yield from (f"{name} is lost" for name in named - stored)
    yield from (f"{name} would never be deleted" for name in stored - named - to_sweep)
