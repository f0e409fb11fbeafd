"""`homeward study trace`: the timelines of the animals that turned out to matter."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webapp.cli.study.deciding import keys_of
from webapp.cli.study.preparing import (
    describer_of,
    json_option,
    learning_errors,
    preparation_options,
    write_plot,
)
from webapp.cli.study.shared import FOLDER, OUTPUT, Catalogued, catalogue_study

if TYPE_CHECKING:
    from reid_engine.recognition.book import Identification
    from reid_engine.studies.crops import StudyCrop


@click.command("trace")
@click.argument("folder", type=FOLDER)
@click.option(
    "--label",
    "typed",
    type=(str, str),
    multiple=True,
    metavar="CROP NAME",
    help="A crop of an animal to trace. Repeat it. Default: the names that `name` gave.",
)
@preparation_options
@click.option("--plot", type=OUTPUT, help="Write the timelines (SVG).")
@json_option
def command(
    folder: Path,
    typed: Sequence[tuple[str, str]],
    heading: bool,
    clahe: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Find the labelled animals in FOLDER's earlier and later material. The rest stay unknown."""
    from reid_engine.recognition.appearance import copies_for
    from reid_engine.recognition.examples import example_of
    from reid_engine.recognition.timelines import timelines
    from reid_engine.recognition.tracing import trace

    found = catalogue_study(folder)
    with learning_errors():
        labels = _labels(found, typed)
        labelled = [crop for crop in found.crops if crop.key in labels]
        others = [crop for crop in found.crops if crop.key not in labels]
        describer = describer_of(found.engine, found.study, heading, clahe)
        described = describer.appearances(labelled, copies_for(len(labelled)))
        pairs = zip(labelled + others, described + describer.appearances(others), strict=True)
        examples = [example_of(crop, rows, labels.get(crop.key)) for crop, rows in pairs]
        answers = trace(examples)
        times = [example.time for example in examples if example.time is not None]
        if plot and (stays := timelines(examples, answers)):
            from reid_engine.recognition.plots import timelines_svg

            write_plot(plot, timelines_svg(stays, min(times), max(times)))
        elif plot:
            click.echo("There is nothing to plot, as these crops have no capture times.", err=True)
    result = _result(dict(zip(labelled + others, answers, strict=True)), set(labelled))
    click.echo(json.dumps(result) if as_json else click.format_filename(_as_list(result)))


def _labels(found: Catalogued, typed: Sequence[tuple[str, str]]) -> dict[str, str]:
    from reid_engine.networks.decisions import given_names

    labels = {} if typed else given_names(found.study.decisions())
    for crop, spelled in typed:
        [key], name = keys_of(found, [crop]), " ".join(spelled.split())
        if not name or labels.setdefault(key, name) != name:
            raise click.UsageError(f"Give {click.format_filename(key)} exactly one name.")
    if not labels.keys() & found.catalogue.label_of.keys():
        raise click.UsageError(
            "Say whom to trace, with --label CROP NAME or `homeward study name`."
        )
    return labels


def _result(answers: dict[StudyCrop, Identification], labelled: set[StudyCrop]) -> dict[str, Any]:
    seen: dict[str | None, list[dict[str, Any]]] = {}
    for crop in sorted(answers, key=lambda c: (str(c.taken), c.file, c.frame_time or 0)):
        sighting = {
            "crop": crop.key,
            "taken": crop.taken and crop.taken.isoformat(" ", "seconds"),
            "frame_time": crop.frame_time,
            "labelled": crop in labelled,
            "score": round(answers[crop].score, 3),
        }
        seen.setdefault(answers[crop].individual, []).append(sighting)
    unknown = [sighting["crop"] for sighting in seen.pop(None, [])]
    return {"timelines": {name: seen[name] for name in sorted(seen, key=str)}, "unknown": unknown}


def _as_list(result: dict[str, Any]) -> str:
    lines = []
    for name, sightings in result["timelines"].items():
        lines.append(name)
        for one in sightings:
            when = one["taken"] or (
                "" if one["frame_time"] is None else f"{one['frame_time']:.1f} s"
            )
            how = "labelled" if one["labelled"] else f"score {one['score']:.2f}"
            lines.append(f"  {when or 'no time'}  {one['crop']}  ({how})")
    return "\n".join([*lines, f"Crops left unknown: {len(result['unknown'])}."])
