"""The open reports that have no photo. A shelter's table can bring tens of thousands."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from webapp.matching.prior import PRIOR_FIELDS, ROW, Rows, row_of
from webapp.matching.sides import GROUP_FIELDS, Group, group_of
from webapp.reports.models import ReportQuerySet


class Unpictured:
    def __init__(self) -> None:
        self._by_group: dict[Group, Rows] = defaultdict(lambda: np.empty(0, ROW))

    def __len__(self) -> int:
        return sum(map(len, self._by_group.values()))

    def __contains__(self, report_id: int) -> bool:
        return any(report_id in rows["id"] for rows in self._by_group.values())

    def add(self, reports: ReportQuerySet) -> None:
        """Those of them that have none."""
        new = defaultdict(list)
        for report in reports.without_photo().only(*GROUP_FIELDS, *PRIOR_FIELDS).iterator():
            new[group_of(report)].append(row_of(report))
        for group, rows in new.items():
            self._by_group[group] = np.append(self._by_group[group], np.array(rows, ROW))

    def discard(self, report_ids: Collection[int]) -> None:
        for group, rows in self._by_group.items():
            if (gone := np.isin(rows["id"], list(report_ids))).any():
                self._by_group[group] = rows[~gone]

    def among(self, groups: Collection[Group]) -> Rows:
        return np.concatenate([self._by_group[group] for group in groups])
