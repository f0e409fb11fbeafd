"""`homeward study experiment`: whether animals are known as well backwards in time as forwards."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from reid_engine.evaluation.table import markdown_table
from webapp.cli.study.preparing import (
    describer_of,
    json_option,
    learning_errors,
    preparation_options,
    write_plot,
)
from webapp.cli.study.shared import FOLDER, OUTPUT, read_study


@click.command("experiment")
@click.argument("folder", type=FOLDER)
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    default=("resnet18.a1_in1k", "resnet50.a1_in1k", "dinov2-small"),
    show_default=True,
    help="A transformers or timm image model to compare with the reference book. Repeat it.",
)
@preparation_options
@click.option("--plot", type=OUTPUT, default="experiment.svg", show_default=True, help="The plot.")
@json_option
def command(
    folder: Path, encoders: tuple[str, ...], heading: bool, clahe: bool, plot: Path, as_json: bool
) -> None:
    """Compare classifiers on two sessions of one day, then score the better half by distance in
    time, forward from the first day and backward from the last.

    FOLDER holds DAY/SESSION/ANIMAL/files, with days named like day-5 or 2024-05-01. Files with
    capture times may lie in ANIMAL/files, and an hour's break then starts a session.
    """
    from reid_engine.recognition.classifiers import classifiers
    from reid_engine.recognition.experiment import run_experiment
    from reid_engine.recognition.experiment_plot import experiment_svg
    from reid_engine.recognition.sessions import read_samples

    study, engine, crops = read_study(folder)
    with learning_errors():
        samples = read_samples(crops)
        labels = {crop: sample.individual for crop, sample in samples.items()}
        rivals = classifiers(describer_of(engine, study, heading, clahe), labels, encoders)
        experiment = run_experiment(list(samples.values()), rivals)
        tables = [*map(markdown_table, experiment.tables()), experiment.verdict]
        click.echo(json.dumps(asdict(experiment)) if as_json else "\n\n".join(tables))
        write_plot(plot, experiment_svg(experiment))
