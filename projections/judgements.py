"""Verdicts on search results."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Column, Integer, LargeBinary, Text, bindparam, select

from ..learners.neural.instant import REMEMBERED, Verdicts
from ..ledger.events.neural import Collection, SearchJudged
from ..ledger.records import Entry
from .runner import Arrays, Projection, Row, View, live, table

judgements = table(
    "judgements",
    Column("collection", Text, index=True),
    Column("result", Text),
    Column("helped", Integer),
    Column("vector", LargeBinary),
)


def fold(entry: Entry[SearchJudged]) -> Iterator[Row]:
    yield judgements, (entry.event.collection, entry.event.result, int(entry.event.helped), entry.event.blob)


LATEST = (
    select(judgements)
    .where(judgements.c.collection == bindparam("collection"), live(judgements))
    .where(judgements.c.position > bindparam("after"), judgements.c.position <= bindparam("through"))
    .order_by(judgements.c.position.desc())
    .limit(bindparam("most"))
)
HELPFUL = select(judgements.c.result).where(judgements.c.helped == 1, live(judgements))


class Recent:
    """Each collection's latest verdicts, read when first asked for, so a snapshot has nothing to hold."""

    def __init__(self) -> None:
        self.held: dict[str, Verdicts] = {}

    def advance(self, view: View[Any], since: int) -> None:
        if self.held and (view.at < since or next(view.lost(judgements, since, "position"), None)):
            self.held.clear()
        for row in view.gained(judgements, since) if self.held else ():
            if row["position"] <= since:  # Restored, so it belongs among the older ones.
                self.held.clear()
                return
            if row["collection"] in self.held:
                _add(self.held[row["collection"]], row)

    def dump(self) -> Arrays:
        return {}

    def load(self, arrays: Arrays) -> None:
        pass


def verdicts(view: View[Recent], collection: Collection) -> Verdicts:
    if collection not in (held := view.state.held):
        found = Verdicts()
        for row in reversed(
            view.rows(LATEST, collection=collection, after=0, through=view.at, most=REMEMBERED)
        ):
            _add(found, row)
        held[collection] = found
    return held[collection]


def _add(verdicts: Verdicts, row: Any) -> None:
    verdicts.add(np.frombuffer(row["vector"], np.int8), row["result"], bool(row["helped"]))


PROJECTION = Projection(
    name="judgements", version=1, events=[SearchJudged], tables=[judgements], fold=fold, state=Recent
)
