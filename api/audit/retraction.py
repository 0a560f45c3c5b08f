"""What undo and erase have in common: the account of what they take."""

from collections import Counter
from collections.abc import Collection

from ...ledger import links
from ...ledger.events.audit import Erased, Retraction, Undone
from ..results import Result
from ..store import Store
from .timeline import Line, lines

LISTED = 20


class Taken(Result):
    """What an undo or an erasure took, or would take. A preview has no `id` and no `position`."""

    id: str | None = None
    position: int | None = None
    preview: bool
    count: int
    by_type: dict[str, int]
    events: list[Line]
    """The first 20 of them, as they were before."""
    restored: int = 0
    """How many events count again, because their undo was undone."""
    kept: list[Line] = []
    """What a bulk undo leaves, because later events rest on it."""


def labels(store: Store, positions: Collection[int]) -> dict[int, tuple[str, str]]:
    """The id and topic of each position, without reading payloads."""
    statement = "SELECT position, id, topic FROM entries WHERE position IN ({})"
    return {position: (id, topic) for position, id, topic in store.log.among(statement, positions)}


def take(
    store: Store, kind: type[Retraction], targets: Collection[int], affected: Collection[int], preview: bool
) -> Taken:
    """Append a retraction of `targets`, and give an account of the `affected` among them."""
    known = labels(store, {*targets, *affected})
    taken = Taken(
        preview=preview,
        count=len(affected),
        by_type=dict(Counter(known[position][1] for position in affected).most_common()),
        events=lines(store, store.log.at(sorted(affected)[:LISTED]), store.position()),
    )
    if targets and not preview:
        (entry,) = store.append(kind(targets=tuple(known[position][0] for position in sorted(targets))))
        taken.id, taken.position = entry.id, entry.position
    return taken


def take_for_good(store: Store, positions: set[int], preview: bool) -> Taken:
    """Erase events. An undo among them cannot be erased, so it is lifted if that brings anything back."""
    log, doomed = store.log, links.erasable(store.log, positions)
    spared = positions - doomed
    undos = spared - links.withdrawn(log, spared, store.position())
    lifted = {undo for undo in undos if links.erasable(log, links.reach(log, [undo])) - doomed}
    take(store, Undone, lifted, lifted, preview)
    return take(store, Erased, doomed, doomed, preview)
