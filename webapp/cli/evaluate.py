"""`homeward evaluate`: accuracy on labelled photos, or on tables of boxes."""

import json
from pathlib import Path

import click
from click.core import ParameterSource

from reid_engine.config import SetupError
from reid_engine.evaluation.table import markdown_table
from reid_engine.evaluation.views import View
from reid_engine.video.box_table import TableError

_TABLE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("evaluate")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    metavar="NAME",
    help="A transformers or timm model's name or folder. Repeat to compare. Default: Homeward's.",
)
@click.option(
    "--view",
    "views",
    multiple=True,
    type=click.Choice(View, case_sensitive=False),
    default=[View.CROP],
    help="What the encoder sees. Repeat to compare. Default: crop.",
)
@click.option("--cosine", is_flag=True, help="Score by plain cosine, not by Homeward's search.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default=".",
    help="The folder for evaluation.json and evaluation.html. Default: the current one.",
)
@click.option("--truth", type=_TABLE, help="For a table without `identity`: the one that has it.")
@click.option(
    "--fuse",
    type=(_TABLE, _TABLE),
    metavar="DETECTOR.csv TRACKER.csv",
    help="Score these two tables of boxes, and their fusion, against the true ones in PATH.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(
    path: Path,
    encoders: tuple[str, ...],
    views: tuple[View, ...],
    cosine: bool,
    out: Path,
    truth: Path | None,
    fuse: tuple[Path, Path] | None,
    as_json: bool,
) -> None:
    """Measure accuracy on the labelled photos or boxes at PATH.

    A folder holds SPECIES/ANIMAL/photos or ANIMAL/photos. A CSV file holds a video's boxes with
    their true `identity`, and is scored if it has the `individual` of `homeward track --boxes`.
    """
    from reid_engine.evaluation.comparison import NothingToScore
    from reid_engine.evaluation.tracks import score_fusion, score_table

    try:
        if path.is_dir():
            _refuse({"truth", "fuse"}, "is for a table of boxes, not a folder")
            _photos(path, encoders, views, cosine, out, as_json)
        else:
            _refuse({"encoders", "views", "cosine", "out"}, "is for a folder of photos")
            if fuse:
                _refuse({"truth"}, "is not for --fuse, which takes the true boxes from PATH")
            _print(score_fusion(path, *fuse) if fuse else score_table(path, truth), as_json)
    except NothingToScore as error:
        raise click.ClickException(f"{path}: {error}.") from error
    except (SetupError, TableError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _refuse(names: set[str], reason: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in names and source is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[0]} {reason}.")


def _photos(
    folder: Path,
    encoders: tuple[str, ...],
    views: tuple[View, ...],
    cosine: bool,
    out: Path,
    as_json: bool,
) -> None:
    from reid_engine.engine import Engine
    from reid_engine.evaluation.comparison import compare
    from reid_engine.evaluation.labelled import read_labelled
    from reid_engine.evaluation.page import render_page
    from reid_engine.evaluation.report import LEGEND

    out.mkdir(parents=True, exist_ok=True)
    engine = Engine()
    encoders = encoders or (engine.config.encoder,)
    report = compare(engine, read_labelled(folder), encoders, views, cosine=cosine)
    click.echo(report.to_json() if as_json else markdown_table(report.rows()))
    data, page = out / "evaluation.json", out / "evaluation.html"
    data.write_text(report.to_json())
    page.write_bytes(render_page(report).encode(errors="replace"))
    click.echo("\n".join(["", LEGEND, *report.notes, f"Wrote {data} and {page}."]), err=True)


def _print(scores: dict[str, float], as_json: bool) -> None:
    rows = [["measure", "value"], *([name, f"{value:.4g}"] for name, value in scores.items())]
    click.echo(json.dumps(scores, indent=2) if as_json else markdown_table(rows))
