"""`ruflo export` and `ruflo import`."""

import sys
from typing import TYPE_CHECKING

import click

from ...api.audit import archive
from ...api.store import Store
from ..frame import progress, reports, with_store
from ..plain import json_text, printable

if TYPE_CHECKING:
    from ..screen import Screen


@click.command(epilog="Example: ruflo export backup.jsonl")
@click.argument("file", default="-")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option("-j", "--json", "as_json", is_flag=True, help="Report on the file in JSON.")
@with_store
def export(store: Store, file: str, force: bool, as_json: bool) -> None:
    """Write the whole ledger as JSON lines, to a file or to stdout."""
    exported = archive.export_ledger(store, sys.stdout if file == "-" else file, overwrite=force)
    if file != "-":
        click.echo(
            json_text(exported, 2) if as_json else printable(f"Wrote {exported.events:,} events to {file}.")
        )


def _draw(screen: "Screen", imported: archive.Imported) -> None:
    screen.say(f"Added {imported.added:,} events; {imported.already_here:,} were already here.")


@click.command("import", epilog="Example: ruflo import backup.jsonl")
@click.argument("path", default="-")
@reports(_draw)
def import_(store: Store, path: str) -> archive.Imported:
    """Merge in an exported ledger."""
    with progress() as stages:
        file = click.open_file(path, encoding="utf-8-sig") if path == "-" else path
        return archive.import_ledger(store, file, progress=stages("import"))
