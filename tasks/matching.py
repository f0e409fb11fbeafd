"""What a match worker does with its jobs."""

from collections.abc import Sequence
from functools import partial

from tasks.running import Handler
from webapp.alerts.matches import after_ranking
from webapp.jobs.models import JobKind
from webapp.matching.pool import Pools
from webapp.matching.ranker import rank
from webapp.reports.models import Report
from webapp.shelters.noticing import note_doubles


def start(pools: Pools) -> dict[JobKind, Handler]:
    pools.catch_up()
    return {JobKind.RANK_REPORT: Handler(partial(rank_reports, pools), batch_size=4)}


def rank_reports(pools: Pools, ids: Sequence[int], priority: int) -> None:
    pool = pools.live()
    for report in Report.objects.filter(pk__in=ids):
        rank(pool, report, priority)
        after_ranking(report.pk)
        note_doubles(pool, report)
