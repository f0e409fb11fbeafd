"""A folder of photos or videos, into the running site."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from tqdm import tqdm

from webapp.cli.importing.waiting import wait_for_photos
from webapp.reports.importing import FolderImport, details_at
from webapp.reports.models import Species
from webapp.shelters.trust import named_by_operator


def load_folder(
    folder: Path,
    animals: Mapping[str, Sequence[Path]],
    kind: str,
    species: str,
    place: str,
    organisation: str | None,
) -> None:
    if species:
        species = click.Choice(Species.values, case_sensitive=False).convert(species, None, None)
    holder = named_by_operator(organisation) if organisation else None
    loading = FolderImport(kind, holder, {"species": species, **details_at(place)})
    for name, paths in tqdm(animals.items(), "Sending", unit="animal", disable=None):
        loading.add(name, paths, folder)
    wait_for_photos(loading.reports)
    loading.conclude()
    for problem in loading.problems:
        click.echo(problem, err=True)
    new = sum(loading.reports.values())
    left_out = len(animals) - len(loading.reports)
    click.echo(f"{new} new, {len(loading.reports) - new} already there, {left_out} left out.")
    if not loading.reports:
        sys.exit(1)
