"""Erase: undo for good, with the bytes destroyed."""

import unicodedata
from collections.abc import Iterable

from ...ledger import links
from ...ledger.errors import Refused
from ...ledger.events.audit import Erased, LossAccepted, Retraction, Undone
from ...ledger.log import Log
from ...ledger.resting import erase_resting
from .. import inputs
from ..store import Ref, Store
from ..use_case import finish_erasures, use_case
from .retraction import Taken, take

_KEPT = (Undone.topic, Erased.topic, LossAccepted.topic)


@use_case
def erase(
    store: Store,
    *refs: Ref,
    key: str | None = None,
    namespace: str = "default",
    matching: str | None = None,
    preview: bool = False,
) -> Taken:
    """Destroy events, and all that came from them: named, of a fact's `key`, or holding `matching` text."""
    if not refs and key is None and matching is None:
        raise Refused("name what to erase: a position, a key or some matching text")
    named = set() if matching is None else set(holding(store, matching))
    if key is not None:
        from ..memory.facts import positions_of

        named.update(positions_of(store, key, namespace))
    for entry in map(store.entry, refs):
        if entry.topic in _KEPT:
            raise Refused(f"event {entry.position} ({entry.topic}) holds no text, and cannot be erased")
        named.add(entry.position)
    with store.writing():
        doomed = named | links.descendants(store.log, named, store.position())
        doomed -= links.erased(store.log, doomed)
        taken = take(store, Erased, doomed, doomed, preview)
    finish_erasures(store)
    if matching is not None:  # Text from before a join is in the project's own ledger.
        ids = erase_resting(
            store.folder, lambda log: _holding(log, matching), store.author, store.timeout_s, preview
        )
        taken.count += len(ids - store.log.find(ids).keys())
    return taken


@use_case
def holding(store: Store, text: str) -> list[int]:
    """The positions of the events that hold some text, in any letter case, undone or not."""
    return _holding(store.log, text)


def _holding(log: Log, text: str) -> list[int]:
    wanted = _folded([inputs.check_text(text, "text to match")])
    return [
        entry.position
        for entry in log.read(0, log.head().position)
        if entry.event
        and not isinstance(entry.event, Retraction)
        and wanted in _folded(inputs.strings(entry.event))
    ]


def _folded(texts: Iterable[str]) -> str:
    return " ".join(unicodedata.normalize("NFKC", "\0".join(texts)).casefold().split())
