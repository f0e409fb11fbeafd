"""`homeward study identify`: new photos against the reference book."""

import json
from dataclasses import replace
from pathlib import Path

import click

from reid_engine.evaluation.table import markdown_table
from webapp.cli.study.preparing import json_option
from webapp.cli.study.shared import FOLDER, catalogue_study, plain_errors, read_crops


@click.command("identify")
@click.argument("folder", type=FOLDER)
@click.argument("new", type=FOLDER)
@json_option
def command(folder: Path, new: Path, as_json: bool) -> None:
    """Name each animal in the folder NEW as one of FOLDER's individuals, or as a new one."""
    from reid_engine.engine import Engine
    from reid_engine.recognition.examples import example_of
    from reid_engine.recognition.identifying import identify_together
    from reid_engine.recognition.saved import load_book
    from reid_engine.studies.folder import Study

    with plain_errors():
        book, describer = load_book(Engine(), Study(folder))
        describer = replace(describer, study=Study(new))
        crops = read_crops(describer.study, describer.engine, describer.finder).crops
        examples = list(map(example_of, crops, describer.appearances(crops)))
    labels = catalogue_study(folder).catalogue.label_of
    rows = [
        {
            "crop": crop.key,
            "file": crop.file,
            "individual": answer.individual and labels.get(answer.individual, answer.individual),
            "nearest": labels.get(answer.nearest, answer.nearest),
            "score": round(answer.score, 3),
        }
        for crop, answer in zip(crops, identify_together(book, examples), strict=True)
    ]
    if as_json:
        click.echo(json.dumps({"threshold": round(book.threshold, 3), "crops": rows}))
        return
    table = [["Crop", "Individual", "Score"]] + [
        [str(r["crop"]), str(r["individual"] or f"new (nearest: {r['nearest']})"), str(r["score"])]
        for r in rows
    ]
    click.echo(click.format_filename(markdown_table(table)))
    known = sum(row["individual"] is not None for row in rows)
    click.echo(f"Known: {known}. New: {len(rows) - known}. Threshold: {book.threshold:.3f}.")
