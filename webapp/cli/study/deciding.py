"""What the commands that record a decision have in common."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webapp.cli.study.shared import Catalogued, plain_errors

if TYPE_CHECKING:
    from reid_engine.networks.catalogue import Individual
    from reid_engine.networks.decisions import Decision


def keys_of(found: Catalogued, crops: Iterable[str]) -> tuple[str, ...]:
    """A crop is given as `cluster` lists it, or by a path from here, as a shell completes it."""
    keys = []
    for crop in crops:
        inside = Path(os.path.relpath(crop, found.study.folder)).as_posix()
        key = next((key for key in (crop, inside) if key in found.catalogue.label_of), None)
        if key is None:
            raise click.UsageError(
                f"The study has no crop {click.format_filename(crop)}. "
                "`homeward study cluster` lists them."
            )
        keys.append(key)
    return tuple(dict.fromkeys(keys))


def individuals_of(found: Catalogued, keys: Iterable[str]) -> list[Individual]:
    labels = {found.catalogue.label_of[key] for key in keys}
    return [individual for individual in found.catalogue.individuals if individual.label in labels]


def decide(found: Catalogued, decision: Decision) -> None:
    """Records it, and shows what has become of the individual."""
    from reid_engine.networks.catalogue import make_catalogue

    with plain_errors():
        decisions = [*found.study.decisions(), decision]
        found.study.save_decisions(decisions)
    after = make_catalogue(found.network, decisions, found.catalogue.threshold)
    individual = next(one for one in after.individuals if decision.keys[0] in one.keys)
    click.echo(click.format_filename("\n  ".join([individual.label, *individual.keys])))
    click.echo(f"Saved as decision {len(decisions)}. `homeward study undo` takes it back.")
