"""A match worker's copy of the open reports. It loads FAISS, so no web process imports it."""

import time
from collections.abc import Callable, Collection, Sequence

from reid_engine.search.calibration import Floats
from reid_engine.search.gallery import Gallery, Hit
from reid_engine.values import Vectors
from webapp.matching import matchers, snapshots
from webapp.matching.models import Matcher
from webapp.matching.sides import Group, reports_in
from webapp.matching.unpictured import Unpictured
from webapp.matching.vectors import listings_of, nearest_reports
from webapp.reports.changes import changes_after, latest_position
from webapp.reports.models import Report, ReportQuerySet

# Reading this many from Postgres takes seconds, and searching them exactly, milliseconds.
MOST_UNPACKED = 20_000
# By then a deleted report's vectors have left the disk too.
_SNAPSHOT_SECONDS = 23 * 3600
_CHANGES_AT_ONCE = 500
# pgvector knows no head, so it has to shortlist many more than the index does.
_PGVECTOR_SHORTLIST = 2000


class Pool:
    """Private reports are in groups of their own, which no list of candidates is drawn from."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.head = matcher, matcher.load_head()
        self.snapshot = snapshots.read(matcher)
        # None while a large site's snapshot is being made.
        self.gallery: Gallery[int] | None = Gallery(self.head)
        self.position = 0
        self.without_photo = Unpictured()
        if self.snapshot:
            self.gallery, self.position = self.snapshot.gallery, self.snapshot.position
        elif Report.objects.matched()[MOST_UNPACKED:].exists():
            self.gallery, self.position = None, latest_position()
        if self.position:
            self.without_photo.add(Report.objects.matched())

    def reopen(self) -> None:
        """After a new snapshot. The old index goes first, so that two are never in memory."""
        self.gallery = self.snapshot = None
        self.snapshot = snapshots.read(self.matcher, is_new=True)
        if self.snapshot:
            self.gallery = self.snapshot.gallery
            self.position = min(self.position, self.snapshot.position)

    @property
    def wants_packing(self) -> bool:
        if self.gallery is None or self.gallery.unpacked > MOST_UNPACKED:
            return True
        if self.snapshot is None or self.snapshot.position == self.position:
            return False
        return time.time() > self.snapshot.written_at + _SNAPSHOT_SECONDS

    def advance(self) -> bool:
        """Applies the next part of the change log, and says whether more may follow."""
        changes = changes_after(self.position, _CHANGES_AT_ONCE)
        if not changes:
            return False
        changed = [change.report_id for change in changes]
        reports = Report.objects.matched().filter(pk__in=changed)
        if self.gallery is not None:
            for report_id in changed:
                self.gallery.remove(report_id)
            self._shelve(reports, self.gallery)
        self.without_photo.discard(changed)
        self.without_photo.add(reports)
        self.position = changes[-1].pk
        return len(changes) == _CHANGES_AT_ONCE

    def catch_up(self) -> None:
        while self.advance():
            pass

    def search(
        self,
        vectors: Vectors,
        top: int,
        groups: set[Group],
        exclude: Collection[int],
        prior: Callable[[Sequence[int]], Floats] | None = None,
    ) -> list[Hit[int]]:
        if self.gallery is not None:
            return self.gallery.search(vectors, top, groups, exclude, prior)
        if not groups:
            return []
        sought, version = reports_in(groups), self.matcher.encoder_version
        ids, others = nearest_reports(sought, vectors, version, _PGVECTOR_SHORTLIST)
        shortlist: Gallery[int] = Gallery(self.head, unseen=others)
        self._shelve(sought.filter(pk__in=ids), shortlist)
        return shortlist.search(vectors, top, groups, exclude, prior)

    def _shelve(self, reports: ReportQuerySet, gallery: Gallery[int]) -> None:
        for listing in listings_of(reports, self.matcher.encoder_version):
            gallery.put(*listing)


class Pools:
    """The live matcher's pool, and the next one's while it fills."""

    def __init__(self) -> None:
        self._by_matcher: dict[int, Pool] = {}

    def live(self) -> Pool:
        pool = self._of(matchers.live())
        pool.catch_up()
        return pool

    def catch_up(self) -> int | None:
        """How far it has read. A new site has no matcher until its vision worker has started."""
        return self.live().position if matchers.in_use() else None

    def prepare_next(self) -> bool:
        """One short step towards the switch. Says whether another can follow at once."""
        upcoming = matchers.preparing()
        if upcoming is None or matchers.embed_more(upcoming):
            return False
        pool = self._of(upcoming)
        if pool.gallery is None:
            return False
        if pool.advance():
            return True
        matchers.go_live(upcoming)
        matchers.delete_unused_vectors()
        return False

    def to_pack(self) -> list[int]:
        """The matchers that want a new snapshot."""
        return [pk for pk, pool in self._by_matcher.items() if pool.wants_packing]

    def reopen(self, matcher_id: int) -> None:
        if pool := self._by_matcher.get(matcher_id):
            pool.reopen()
        self.catch_up()

    def _of(self, matcher: Matcher) -> Pool:
        in_use = {other.pk for other in matchers.in_use()}
        self._by_matcher = {pk: pool for pk, pool in self._by_matcher.items() if pk in in_use}
        if matcher.pk not in self._by_matcher:
            self._by_matcher[matcher.pk] = Pool(matcher)
        return self._by_matcher[matcher.pk]
