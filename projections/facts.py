"""Facts: each subject's values in order, and a search index in which only the latest can be found."""

import math
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Column, Float, Integer, Text, bindparam, exists, select

from ..learners.search.index import BATCH, Document, Index
from ..ledger.events.memory import FactDeleted, FactExpired, FactProposed, FactStored, KeyAliased
from ..ledger.records import Entry
from .runner import Arrays, Projection, Row, View, among, live, table

LEAST_WEIGHT = 0.8  # In the ranking, a fact with no trust at all keeps this share of its score.

changes = table(
    "changes",
    Column("subject", Text, index=True),
    Column("trust", Float),  # Null when the value was removed.
    Column("until_ms", Integer, index=True),
)
proposals = table("proposals", Column("subject", Text, index=True))
aliases = table("aliases", Column("alias", Text, index=True), Column("subject", Text, index=True))


def fold(entry: Entry[Any]) -> Iterator[Row]:
    match event := entry.event:
        case FactStored():
            yield changes, (event.subject, event.trust, event.until_ms)
        case FactProposed():
            yield proposals, (event.subject,)
        case KeyAliased():
            yield aliases, (event.alias, event.subject)
        case _:
            yield changes, (event.subject, None, None)


_later = changes.alias()


def _unchanged_since(rows: Any) -> Any:
    return ~exists().where(
        _later.c.subject == rows.c.subject, _later.c.position > rows.c.position, live(_later)
    )


def _of_subject(rows: Any) -> Any:
    return select(rows.c.position).where(rows.c.subject == bindparam("subject"), live(rows))


_current = live(changes) & changes.c.trust.is_not(None) & _unchanged_since(changes)
_brief = select(changes.c.position, changes.c.trust, changes.c.until_ms)

CURRENT = _brief.where(among(changes.c.subject, "subjects"), _current)
DUE = select(changes.c.position).where(changes.c.until_ms <= bindparam("now_ms"), _current)
HISTORY = _of_subject(changes).union(_of_subject(proposals))
WAITING = select(proposals.c.position, proposals.c.subject).where(
    live(proposals), _unchanged_since(proposals)
)
WAITING_FOR = WAITING.where(proposals.c.subject == bindparam("subject"))
TRUSTED = select(changes.c.position).where(
    changes.c.subject == bindparam("subject"), changes.c.trust > bindparam("above")
)
"""Undone events too, since they can come back."""
ALIASED = (
    select(aliases.c.subject)
    .where(aliases.c.alias == bindparam("alias"), live(aliases))
    .order_by(aliases.c.position.desc())
)
EVER = (
    select(changes.c.position)
    .where(changes.c.subject == bindparam("subject"))
    .union(
        select(proposals.c.position).where(proposals.c.subject == bindparam("subject")),
        select(aliases.c.position).where(aliases.c.subject == bindparam("subject")),
    )
)
"""Undone events too, for erasure."""


class Facts:
    """Groups in the index are (namespace, provenance, tags)."""

    def __init__(self) -> None:
        self.index = Index()

    def advance(self, view: View[Any], since: int) -> None:
        lost = list(view.lost(changes, since, "position", "subject", "trust"))
        gained = list(view.gained(changes, since, "position", "subject", "trust"))
        subjects = {row["subject"] for row in (*lost, *gained)}
        values = [row["position"] for row in gained if row["trust"] is not None]
        for start in range(0, len(values), BATCH):
            self.index.add([_document(entry) for entry in view.entries(values[start : start + BATCH])])
        for position, _, _ in view.as_of(since).stream(CURRENT, subjects=subjects if since else []):
            self.index.hide(position)
        self.index.remove([row["position"] for row in lost if row["trust"] is not None])
        for position, trust, until_ms in view.stream(CURRENT, subjects=subjects):
            self.index.show(position, LEAST_WEIGHT + (1 - LEAST_WEIGHT) * trust, until_ms or math.inf)

    def dump(self) -> Arrays:
        return self.index.dump()

    def load(self, arrays: Arrays) -> None:
        self.index.load(arrays)


def _document(entry: Entry[FactStored]) -> Document:
    fact = entry.event
    return Document(
        entry.position,
        fact.text(),
        fact.blob,
        (fact.namespace, fact.provenance, "\n".join(fact.tags).casefold()),
    )


PROJECTION = Projection(
    name="facts",
    version=3,
    events=[FactStored, FactProposed, FactDeleted, FactExpired, KeyAliased],
    tables=[changes, proposals, aliases],
    fold=fold,
    state=Facts,
)
