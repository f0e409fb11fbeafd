"""Every address of the site, found by walking its URLs, with who asks for it and how."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.urls import URLResolver, get_resolver

_PARAMETER = re.compile(r"(?:([\w-]+)/)?(?:<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\))")
_MEMBERS, _KEYS = ["shelter", "coordinator"], ["shelter's key", "partner's key"]
# The first that an address begins with. Anyone asks for the rest.
_ASKED_BY = {
    "api/": _KEYS,
    "admin/": ["operator"],
    "dashboard/": ["operator"],
    "organisations/verify/": ["operator"],
    "organisations/": _MEMBERS,
    "studies/": ["researcher"],
    "reports/<": ["anyone", "guardian", "coordinator", "operator"],
    "crops/": ["anyone", "guardian", "coordinator"],
    "uploads/": ["guardian", "coordinator"],
    "yours/": ["anyone", "guardian", *_MEMBERS],
    "claims/": ["anyone", "guardian", "coordinator"],
    "flag/": ["guardian"],
    "searches/": ["guardian"],
    "account/": ["anyone", "guardian"],
}

_LAST_WEEK = date.today() - timedelta(days=7)
_NARROWED = [
    *("kind=sighted", "species=rabbit", "colour=brindle", "colour=purple", f"since={_LAST_WEEK}"),
    "kind=lost&species=cat&colour=grey",
]
_NEAR = ["place=Austin,+Texas", "place=Austin,+Texas&within=100&kind=lost", "place=Seattle"]
_WORLD = "south=-90&west=-180&north=90&east=180"
_TOWN = "south=30.1&west=-97.9&north=30.5&east=-97.5"
_WORDS = ["q=A1000123", "q=beagle", "q=luna+black", "q=nothing", "species=rabbit", "page=2"]
_OF_A_SHELTER = "organisations/<slug:organisation_id>/"
_QUERIES = {
    "reports/": [*_NARROWED, *_NEAR, "page=30", "page=1000000"],
    "map/": [*_NARROWED, *_NEAR, _TOWN],
    "map/pins/": [f"{_WORLD}&zoom=1&{one}" for one in ("", *_NARROWED)] + [f"{_TOWN}&zoom=11"],
    "reports/<slug:public_id>/similar/": ["species=dog", _NEAR[0]],
    "shelters/<slug:public_id>/": _WORDS,
    f"{_OF_A_SHELTER}animals/": [
        *(f"show={group}" for group in ("ending", "left", "lost", "all")),
        *(*_WORDS[:4], "q=K12", "q=985000000000124", "show=all&page=6"),
    ],
    f"{_OF_A_SHELTER}matches/": ["at=10"],
    f"{_OF_A_SHELTER}doubles/": ["at=3"],
    "admin/reports/report/": ["q=A1000123", "q=luna", "status__exact=closed", "p=5"],
    "admin/accounts/user/": ["q=person123@"],
    "admin/alerts/message/": ["state__exact=failed", "q=sender123@"],
    "api/v1/reports/": [
        *(*_NARROWED, "own=true", "status=closed", "external_id=A1000150", "cursor=1500"),
        *("latitude=30.27&longitude=-97.74", "latitude=47.6&longitude=-122.3"),
    ],
    "api/v1/changes/": ["own=true", "cursor=1500", "own=true&cursor=1500", "cursor=999999999"],
    "api/v1/matches/": ["state=rejected", "state=confirmed", "report=<reports>", "cursor=300"],
    "api/v1/claims/": ["report=<reports>"],
    "api/v1/jobs/": ["state=failed"],
}


class Visit(NamedTuple):
    route: str
    query: str
    visitor: str

    def __str__(self) -> str:
        route = re.sub(r"<(?:\w+:)?(\w+)>", "…", self.route)
        return f"`/{route}{self.query and '?'}{self.query}`, {self.visitor}"

    def address(self, ids: dict[str, object]) -> str:
        def known(found: re.Match[str]) -> str:
            before, name = found[1], found[2] or found[3]
            return f"{f'{before}/' if before else ''}{ids.get(name) or ids.get(before) or 0}"

        return "/" + _PARAMETER.sub(known, f"{self.route}?{self.query}")


def visits() -> Iterator[Visit]:
    routes = list(dict.fromkeys(_routes(get_resolver(), "")))
    assert _QUERIES.keys() <= set(routes), _QUERIES.keys() - set(routes)
    for route in routes:
        start = next((start for start in _ASKED_BY if route.startswith(start)), "")
        for visitor in _ASKED_BY.get(start, ["anyone"]):
            yield from (Visit(route, query, visitor) for query in ("", *_QUERIES.get(route, ())))


def _routes(resolver: URLResolver, prefix: str) -> Iterator[str]:
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        yield from _routes(entry, route) if isinstance(entry, URLResolver) else [route]
