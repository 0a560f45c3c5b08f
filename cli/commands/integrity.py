"""`ruflo rebuild` and `ruflo verify`."""

from typing import TYPE_CHECKING

import click

from ...api.audit import integrity
from ...api.store import Store
from ..frame import progress, reports

if TYPE_CHECKING:
    from ..screen import Screen


def draw_rebuilt(screen: "Screen", rebuilt: integrity.Rebuilt) -> None:
    for name, seconds in rebuilt.seconds.items():
        screen.say("Rebuilt ", (name, "bold"), f" up to position {rebuilt.position:,} in {seconds:.2f} s.")


def draw_verified(screen: "Screen", verified: integrity.Verified) -> None:
    for problem in verified.problems:
        screen.say(("✗ ", "red"), problem)
    if verified.ok:
        screen.say(("✓ ", "green"), f"The chain is intact up to position {verified.position:,}.")
        screen.say(("✓ ", "green"), f"Live state equals rebuilt state: {', '.join(verified.digests)}.")
        screen.note(f"Head, for a later --head: {verified.head}")


@click.command(epilog="Example: ruflo rebuild --projection routing")
@click.option("-p", "--projection", metavar="NAME", help="Only this projection.")
@click.option("--accept-loss", is_flag=True, help="Go on with a ledger that has lost its last events.")
@reports(draw_rebuilt)
def rebuild(store: Store, projection: str | None, accept_loss: bool) -> integrity.Rebuilt:
    """Fold all that is learned again, from the first event."""
    with progress() as stages:
        return integrity.rebuild(store, projection, accept_loss=accept_loss, stages=stages)


@click.command(epilog="Example: ruflo verify")
@click.option("--head", metavar="HASH", help="A head that you noted earlier, which must still be there.")
@reports(draw_verified, fails=lambda verified: not verified.ok)
def verify(store: Store, head: str | None) -> integrity.Verified:
    """Check the hash chain, and that live state equals rebuilt state."""
    with progress() as stages:
        return integrity.verify(store, head, stages=stages)
