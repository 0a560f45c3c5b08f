"""Carrying patterns over from another project."""

import os
from dataclasses import replace
from pathlib import Path

from ...ledger.errors import Refused
from ...ledger.location import LEDGER_FILE, locate
from ...ledger.records import derive_id
from ..inputs import check_text, shown
from ..memory import lessons
from ..memory.checks import check_share
from ..memory.patterns import NewPattern, store_patterns
from ..results import Result
from ..store import Store
from ..use_case import use_case
from .files import has_state
from .importing import BATCH, new_pattern
from .state import State

SOURCE = "transfer"

_CARRIED = {
    "text",
    "kind",
    "confidence",
    "label",
    "namespace",
    "metadata",
    "files",
    "commands",
    "error",
    "action",
}


class Transferred(Result):
    project: str
    transferred: int
    already_here: int
    not_matching: int
    not_confident: int
    damaged: dict[str, str]
    position: int
    redacted: list[str] = []


@use_case
def transfer(
    store: Store, project: str | os.PathLike[str], *, matching: str | None = None, min_confidence: float = 0.7
) -> Transferred:
    """Copy the patterns of a project's ledger, or else of its npm state, whose type or text has `matching`.

    Each keeps its confidence as a prior, and names the project and the pattern that it first came from.
    """
    least, word = check_share(min_confidence, "confidence"), (matching or "").casefold()
    if not os.path.isdir(path := store.project / os.path.expanduser(check_text(os.fspath(project), "path"))):
        raise Refused(f"there is no folder {shown(os.fspath(project))}")
    root, found, damaged = _patterns_of(store, path)
    fitting = [each for each in found if word in each.kind.casefold() or word in each.text.casefold()]
    chosen = [each for each in fitting if each.confidence >= least]
    copies = {}
    for each in chosen:
        metadata = {"fromProject": root, "fromPattern": each.id, **(each.metadata or {})}
        first = str(metadata["fromPattern"])
        copies[first] = replace(
            each, id=derive_id(SOURCE, first), source=SOURCE, metadata=metadata, time_ms=None
        )
    at_home = store.log.find(copies)
    new = [copy for first, copy in copies.items() if first not in at_home]
    count = sum(len(store_patterns(store, new[at : at + BATCH])) for at in range(0, len(new), BATCH))
    return Transferred(
        project=root,
        transferred=count,
        already_here=len(chosen) - count,
        not_matching=len(found) - len(fitting),
        not_confident=len(fitting) - len(chosen),
        damaged=damaged,
        position=store.position(),
    )


def _patterns_of(store: Store, path: Path) -> tuple[str, list[NewPattern], dict[str, str]]:
    root, folder = locate(path)
    if Path(folder) == store.folder:
        raise Refused(f"{root} is this project")
    if Path(folder, LEDGER_FILE).exists():
        with Store.open(root) as other:
            held = reversed(lessons.patterns(other, limit=10**9).patterns)
        return root, [NewPattern(id=each.id, **each.model_dump(include=_CARRIED)) for each in held], {}
    if not has_state(Path(root)):
        raise Refused(f"{root} has neither a ledger nor the npm tool's state")
    state = State(Path(root))
    return root, [new_pattern(id, row) for id, row in state.patterns.items()], state.damaged
