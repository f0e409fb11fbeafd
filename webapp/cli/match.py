"""`homeward match`: rank one folder of animals against another, with no server."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reid_engine.config import SetupError

if TYPE_CHECKING:
    from reid_engine.matching import Ranking

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("match")
@click.argument("gallery", type=_FOLDER)
@click.argument("queries", type=_FOLDER)
@click.option(
    "--top", type=click.IntRange(1), default=20, show_default=True, help="Matches for each query."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(gallery: Path, queries: Path, top: int, as_json: bool) -> None:
    """For each animal in QUERIES, list the most similar animals in GALLERY.

    In both folders each photo or video, or each subfolder of them, is one animal.
    """
    from reid_engine.engine import Engine
    from reid_engine.matching import match_folders

    try:
        ranking = match_folders(Engine(), gallery, queries, top)
    except (SetupError, OSError) as error:
        raise click.ClickException(str(error)) from error
    for file, reason in ranking.bad_files.items():
        click.echo(f"Skipped {click.format_filename(file)}: {reason}", err=True)
    if not any(ranking.hits.values()):
        empty = click.format_filename(gallery if ranking.hits else queries)
        raise click.ClickException(f"There is no photo or video that can be read in {empty}.")
    click.echo(_as_json(ranking) if as_json else _as_table(ranking))


def _as_json(ranking: Ranking) -> str:
    return json.dumps(
        [
            {"query": query, "matches": [{"name": hit.key, "score": hit.score} for hit in hits]}
            for query, hits in ranking.hits.items()
        ]
    )


def _as_table(ranking: Ranking) -> str:
    lines = []
    for query, hits in ranking.hits.items():
        lines.append(click.format_filename(query))
        lines += [
            f"{rank:4}  {hit.score:6.3f}  {hit.band:8}  {click.format_filename(hit.key)}"
            for rank, hit in enumerate(hits, start=1)
        ]
    return "\n".join(lines)
