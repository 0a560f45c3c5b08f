"""Finding the earlier pattern that a new one repeats."""

from collections.abc import Iterator

import numpy as np

from ...learners.search.column import Scores, Slots
from ...learners.search.duplicates import conflict
from ...learners.vectors import Int8, unit
from ...ledger.events.patterns import PatternLearned, PatternMerged
from ...ledger.records import Draft, Entry
from ...projections.patterns.queries import ALIKE
from ...projections.patterns.state import Patterns
from ...projections.patterns.tables import shape
from ...projections.runner import View
from ..store import Store

SAME = 0.9  # Above the bar for showing two as one, because a merge also pools their outcomes.
TRIED = 4
COMPARED_WHEN_WRITING = 256
COMPARED_IN_UPKEEP = 10_000
TILE_ROWS = 256


def merge_of(store: Store, view: View[Patterns], draft: Draft) -> list[PatternMerged]:
    """The merge of a pattern that is about to be written, if it repeats a recent one."""
    new = draft.event
    assert isinstance(new, PatternLearned)
    alike = np.array(
        [row[0] for row in view.stream(ALIKE, shape=shape(new), most=COMPARED_WHEN_WRITING)], np.intp
    )
    nearest = _nearest(alike, view.state.index.cosines(np.frombuffer(new.blob, np.int8), alike))
    original = agreeing(new.text, store.log.at(nearest))
    return [PatternMerged(pattern=draft.id, into=original.id)] if original else []


def suspects(
    positions: Slots, vectors: Int8, new: set[int], gone: set[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each of the `new` among sorted `positions`, with the earlier ones that are close to it and not `gone`."""
    rows = np.flatnonzero(np.isin(positions, list(new)))
    standing = np.ones(len(positions), bool)
    for tile in np.array_split(rows, len(rows) // TILE_ROWS + 1) if len(rows) else ():
        first = max(0, tile[0] - COMPARED_IN_UPKEEP)
        cosines = unit(vectors[tile]) @ unit(vectors[first : tile[-1]]).T
        for row, line in zip(tile, cosines, strict=True):
            if nearest := _nearest(positions[first:row], line[: row - first] * standing[first:row]):
                yield int(positions[row]), nearest
                standing[row] = positions[row] not in gone


def agreeing(text: str, candidates: list[Entry[PatternLearned]]) -> Entry[PatternLearned] | None:
    return next((entry for entry in candidates if entry.event and not conflict(text, entry.event.text)), None)


def _nearest(positions: Slots, cosines: Scores) -> list[int]:
    close = np.flatnonzero(cosines >= SAME)
    return positions[close[np.lexsort((positions[close], -cosines[close]))[:TRIED]]].tolist()
