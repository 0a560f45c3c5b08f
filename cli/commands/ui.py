"""`ruflo ui`."""

import click

from ...api.store import Store
from ..frame import with_store
from ..listening import listen


@click.command(epilog="Example: ruflo ui --open")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port.  [default: a free one]")
@click.option("--open", "open_", is_flag=True, help="Open the page in your browser.")
@with_store
def ui(store: Store, port: int, open_: bool) -> None:
    """Serve a read-only audit page on this machine."""
    from ..ui import server

    def ready(url: str) -> None:
        click.echo(url)
        click.echo("Open that address: its token lasts until you stop with Ctrl-C.", err=True)
        if open_:
            click.launch(url)

    with listen("127.0.0.1", port) as listener:
        click.echo("Reading the ledger…", err=True)
        server.serve(store, listener, ready)
