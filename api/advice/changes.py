"""The files of patterns, under the names that they have now."""

from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Row

from ...learners.advice.files import Change
from ...projections import advice
from ...projections.runner import View

Moves = dict[str, list[tuple[int, int, str]]]


def changes_at(view: View[None], positions: Iterable[int]) -> dict[int, Change]:
    return renamed(view, view.stream(advice.CHANGES, keys=list(positions)))


def renamed(view: View[None], rows: Iterable[Row]) -> dict[int, Change]:
    """Rows of the table `changes`, by position, with each later rename applied."""
    recorded = {position: (time_ms, files.split(advice.SEPARATOR)) for position, _, time_ms, files in rows}
    moves: Moves = defaultdict(list)
    asked: set[str] = set()
    paths = {file for _, files in recorded.values() for file in files}
    while paths:
        asked |= paths
        found = view.rows(advice.RENAMES, paths=paths)
        for old, time_ms, position, new in found:
            moves[old].append((time_ms, position, new))
        paths = {row["new"] for row in found} - asked
    return {
        position: Change(position, tuple([_follow(moves, f, time_ms) if f in moves else f for f in files]))
        for position, (time_ms, files) in recorded.items()
    }


def _follow(moves: Moves, path: str, time_ms: int) -> str:
    """Only later renames count, because a new file may have taken an old one's name."""
    since = time_ms, 0
    while move := next((move for move in moves.get(path, ()) if move[:2] > since), None):
        since, path = move[:2], move[2]
    return path
