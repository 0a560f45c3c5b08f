"""Erase: undo for good, with the bytes destroyed."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable

from ...learners.embedder import IDENTITY
from ...ledger import links
from ...ledger.errors import Refused
from ...ledger.events.audit import Erased, LossAccepted, Undone
from ...ledger.events.base import Event
from ...ledger.log import Log
from ...ledger.resting import erase_resting
from .. import inputs
from ..store import Ref, Store
from ..use_case import finish_erasures, use_case
from .retraction import Taken, take_for_good

_KEPT = (Undone.topic, Erased.topic, LossAccepted.topic)
_MADE_UP = re.compile(f"e?[0-9a-f]{{20}}|{re.escape(IDENTITY)}")
"""What ruflo itself writes into events: ids, a key's hash and the embedding model's name."""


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
    holds = _test(key, namespace, matching)
    named = set() if matching is None else set(_holding(store.log, holds))
    if key is not None:
        from ..memory.facts import positions_of  # Late, because memory imports this area.

        named.update(positions_of(store, key, namespace))
    for entry in map(store.entry, refs):
        if entry.topic in _KEPT:
            raise Refused(f"event {entry.position} ({entry.topic}) holds no text, and cannot be erased")
        named.add(entry.position)
    with store.writing():
        taken = take_for_good(store, named | links.descendants(store.log, named, store.position()), preview)
    finish_erasures(store)
    if key is not None or matching is not None:  # What is from before a join is in the project's own ledger.
        ids = erase_resting(
            store.folder, lambda log: _holding(log, holds), store.author, store.timeout_s, preview
        )
        taken.count += len(ids - store.log.find(ids).keys())
    return taken


def _test(key: str | None, namespace: str, text: str | None) -> Callable[[Event], bool]:
    """Whether an event is of the key, or holds the text in any letter case."""
    from ..memory.keys import subject_of

    subject = None if key is None else subject_of(namespace, key)
    wanted = None if text is None else _folded([inputs.check_text(text, "text to match")])
    return lambda event: (
        (subject is not None and getattr(event, "subject", None) == subject)
        or (wanted is not None and _holds(event, wanted))
    )


def _holds(event: Event, wanted: str) -> bool:
    """A person's JSON can hold a number worth erasing. Seeds, and parts of ids, would match by chance."""
    texts = (t for t in inputs.strings(event) if not _MADE_UP.fullmatch(t) or t == wanted)
    values = (getattr(event, name, None) for name in ("value", "metadata", "details"))
    return wanted in _folded([*texts, *(json.dumps(value) for value in values if value)])


def _holding(log: Log, holds: Callable[[Event], bool]) -> list[int]:
    entries = log.read(0, log.head().position)
    return [
        entry.position for entry in entries if entry.event and entry.topic not in _KEPT and holds(entry.event)
    ]


def _folded(texts: Iterable[str]) -> str:
    return " ".join(unicodedata.normalize("NFKC", "\0".join(texts)).casefold().split())
