"""A catalogue for other programs: MARK, biodiversity databases and network viewers."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reid_engine.spreadsheets import as_text
from reid_engine.studies.crops import StudyCrop

# They load SciPy.
if TYPE_CHECKING:
    from reid_engine.networks.catalogue import Catalogue
    from reid_engine.networks.network import Network

Occasion = Literal["day", "week", "month", "year"]

_DARWIN_CORE_TERMS = (
    *("occurrenceID", "basisOfRecord", "occurrenceStatus", "datasetName", "scientificName"),
    *("eventDate", "organismID", "organismName", "individualCount", "associatedMedia"),
)
_GRAPHML_KEYS = {
    "threshold": ("graph", "double"),
    **dict.fromkeys(("file", "individual", "taken", "burst"), ("node", "string")),
    "score": ("edge", "double"),
}
_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class NoCaptureTimes(ValueError):
    pass


def mark_inp(catalogue: Catalogue, crops: Sequence[StudyCrop], occasion: Occasion = "day") -> str:
    """One capture history for each individual, over the occasions on which anything was seen."""
    seen = {crop.key: _start_of(occasion, crop.taken) for crop in crops if crop.taken}
    if not seen:
        raise NoCaptureTimes("A capture history needs capture times, and no file has one.")
    occasions = sorted(set(seen.values()))
    lines = [f"/* {len(occasions)} occasions, each a {occasion}, starting on: */"]
    lines += [f"/* {number}: {start} */" for number, start in enumerate(occasions, start=1)]
    if undated := len(crops) - len(seen):
        lines.append(f"/* Crops left out because they have no capture time: {undated} */")
    for individual in catalogue.individuals:
        # MARK refuses a history with no capture.
        if captures := {seen[key] for key in individual.keys if key in seen}:
            history = "".join("1" if start in captures else "0" for start in occasions)
            lines.append(f"/* {_as_comment(individual.label)} */ {history} 1;")
    return "\n".join(lines) + "\n"


def darwin_core(
    catalogue: Catalogue, crops: Sequence[StudyCrop], study: str, species: str = ""
) -> str:
    """Simple Darwin Core as CSV: one occurrence for each individual in each file."""
    by_key = {crop.key: crop for crop in crops}
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_DARWIN_CORE_TERMS)
    for individual in catalogue.individuals:
        own = sorted(map(by_key.__getitem__, individual.keys), key=lambda c: c.frame_time or 0)
        firsts: dict[str, StudyCrop] = {}
        for crop in own:
            firsts.setdefault(crop.file, crop)
        for crop in firsts.values():
            when = crop.taken.isoformat(timespec="seconds") if crop.taken else ""
            name = individual.label if individual.named else ""
            row = (
                *(_identifier(study, crop.key), "MachineObservation", "present", study, species),
                *(when, _identifier(study, individual.label), name, "1", crop.file),
            )
            table.writerow(map(as_text, row))
    return text.getvalue()


def graphml(network: Network, catalogue: Catalogue, crops: Sequence[StudyCrop]) -> str:
    """The crops, with an edge for each pair at or above the catalogue's threshold."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for name, (owner, kind) in _GRAPHML_KEYS.items():
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="undirected")
    _add_data(graph, threshold=str(catalogue.threshold))
    for crop in crops:
        _add_data(
            SubElement(graph, "node", id=crop.key),
            file=crop.file,
            individual=catalogue.label_of[crop.key],
            taken=crop.taken.isoformat() if crop.taken else "",
            burst=network.bursts.get(crop.key, ""),
        )
    for source, target, score in network.edges(catalogue.threshold):
        _add_data(SubElement(graph, "edge", source=source, target=target), score=str(score))
    indent(root)
    text = _NOT_IN_XML.sub("?", tostring(root, "unicode"))
    return f"<?xml version='1.0' encoding='utf-8'?>\n{text}\n"


def _add_data(element: Element, **facts: str) -> None:
    for name, fact in facts.items():
        if fact:
            SubElement(element, "data", key=name).text = fact


def _start_of(occasion: Occasion, taken: datetime) -> date:
    day = taken.date()
    return {
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[occasion]


def _as_comment(text: str) -> str:
    """A name must not end its comment or its record."""
    return re.sub(r"[*;\s]+", " ", text)


def _identifier(*parts: str) -> str:
    return ":".join(quote(part, errors="surrogateescape") for part in parts)
