"""Finding the earlier pattern that a new one repeats."""

from collections.abc import Iterator

import numpy as np

from ...learners.search.column import Scores, Slots
from ...learners.search.duplicates import conflict
from ...learners.vectors import unit
from ...ledger.events.patterns import PatternLearned, PatternMerged
from ...ledger.records import Draft, Entry, derive_id
from ...projections.patterns.queries import ALIKE
from ...projections.patterns.state import Patterns
from ...projections.patterns.tables import shape
from ...projections.runner import View
from ..store import Store

SAME = 0.9  # Above the bar for showing two as one, because a merge also pools their outcomes.
TRIED = 4
COMPARED_WHEN_WRITING = 256
COMPARED_IN_UPKEEP = 10_000


def original_of(store: Store, view: View[Patterns], draft: Draft) -> str | None:
    """The id of the recent pattern that one about to be written repeats, if any."""
    new = draft.event
    assert isinstance(new, PatternLearned)
    alike = _alike(view, shape(new), view.at, COMPARED_WHEN_WRITING)
    nearest = _nearest(alike, view.state.index.cosines(np.frombuffer(new.blob, np.int8), alike))
    original = agreeing(new, store.log.at(nearest))
    return original.id if original else None


def merged(repeat: str, into: str) -> Draft:
    """Its id follows from the repeat's, so a merge that was undone is not made again."""
    return Draft(PatternMerged(pattern=repeat, into=into), derive_id(PatternMerged.topic, repeat))


def suspects(
    view: View[Patterns], shape: int, new: list[int], gone: set[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each of some sorted patterns of one shape, with the close earlier ones that are not `gone` by then."""
    positions = _alike(view, shape, new[-1], COMPARED_IN_UPKEEP + len(new))
    directions, rows = unit(view.state.index.vectors(positions)), np.flatnonzero(np.isin(positions, new))
    standing = np.ones(len(positions), bool)
    for row, cosines in zip(rows, directions[rows] @ directions.T, strict=True):
        if nearest := _nearest(positions[:row], cosines[:row] * standing[:row]):
            yield int(positions[row]), nearest
            standing[row] = positions[row] not in gone


def agreeing(new: PatternLearned, candidates: list[Entry[PatternLearned]]) -> Entry[PatternLearned] | None:
    return next((entry for entry in candidates if entry.event and _repeats(new, entry.event)), None)


def _repeats(new: PatternLearned, old: PatternLearned) -> bool:
    return not (conflict(new.text, old.text) or (account(new) and conflict(account(new), account(old))))


def account(pattern: PatternLearned) -> str:
    """Where no work was recorded, the verdict's note is all that the pattern has to teach."""
    return "" if pattern.files or pattern.commands or pattern.action else pattern.note


def _alike(view: View[Patterns], shape: int, through: int, most: int) -> Slots:
    rows = view.rows(ALIKE, shape=shape, through=through, most=most)
    return np.array([row[0] for row in reversed(rows)], np.intp)


def _nearest(positions: Slots, cosines: Scores) -> list[int]:
    close = np.flatnonzero(cosines >= SAME)
    return positions[close[np.lexsort((positions[close], -cosines[close]))[:TRIED]]].tolist()
