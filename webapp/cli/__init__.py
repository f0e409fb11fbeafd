"""The `homeward` command. Each subcommand is one module here, imported only when it runs.

Those modules import slow libraries inside their functions, so that help and a mistyped option are
answered at once, and each command loads only what it uses.
"""

import atexit
import gc
import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import click

# The summaries live here so that `homeward --help` imports no subcommand.
COMMANDS = {
    "up": ("up", "Start the site with its database and workers."),
    "run": ("run", "Run one part of a site that is spread over many machines."),
    "doctor": ("doctor", "Check a site, and say what to do about each problem."),
    "backup": ("backup", "Back up a site while it runs."),
    "restore": ("restore", "Make a new site from a backup."),
    "import": ("import_reports", "Load a folder of photos or videos, or a shelter's table."),
    "create-key": ("create_key", "Make an API key for a partner."),
    "match": ("match", "Rank one folder of animals against another, with no server."),
    "track": ("track", "Find each individual animal in a video."),
    "study": ("study", "Catalogue, recognise and trace the animals of a field study."),
    "evaluate": ("evaluate", "Measure accuracy on labelled photos or tracks."),
    "dataset": ("dataset", "Curate photos into a data set for research."),
    "fit": ("fit", "Fit a head and its calibration on labelled photos."),
    "model": ("model", "Show, change or roll back the model that a site matches with."),
}


def _export_data_dir(_context: click.Context, _option: click.Parameter, path: Path | None) -> None:
    # Through the environment, so that settings and child processes see the same folder.
    if path is not None:
        os.environ["HOMEWARD_DATA_DIR"] = str(path.expanduser().resolve())


def _data_dir_option() -> click.Option:
    return click.Option(
        ["--data-dir"],
        type=click.Path(file_okay=False, path_type=Path),
        callback=_export_data_dir,
        expose_value=False,
        is_eager=True,
        help="Where Homeward keeps its data. Default: $HOMEWARD_DATA_DIR.",
    )


def _accept_data_dir(command: click.Command) -> click.Command:
    if all(param.name != "data_dir" for param in command.params):
        command.params.append(_data_dir_option())
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _accept_data_dir(subcommand)
    return command


class LazyGroup(click.Group):
    """`table` has each command's module in `package`, and its summary."""

    def __init__(
        self, name: str, package: str, table: Mapping[str, tuple[str, str]], **settings: Any
    ) -> None:
        super().__init__(name, **settings)
        self._package, self._table = package, table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._table:
            return None
        module = import_module(f"{self._package}.{self._table[cmd_name][0]}")
        return _accept_data_dir(module.command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in self._table.items()])


@click.group(cls=LazyGroup, package=__name__, table=COMMANDS, params=[_data_dir_option()])
@click.version_option(package_name="homeward")
def main() -> None:
    """Reunite lost pets with their people by recognising the animal in photos and videos."""
    # Modules are never garbage, yet the collector would go through them as they load and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
