"""Learning from a transcript, for past conversations and live hooks alike."""

import os
from pathlib import Path
from weakref import WeakKeyDictionary

from ...ledger.errors import Refused
from ..history.git import worktrees
from ..hosts.notes import Notes
from ..results import Result
from ..store import Store
from ..transcripts.conversation import Conversation
from ..use_case import use_case
from .turns import record_turn

KEPT_OPEN = 16

# Only a short cut: a process without a reader starts at the top, and what is already recorded adds nothing.
_READERS: WeakKeyDictionary[Store, dict[Path, Conversation]] = WeakKeyDictionary()


class Learned(Result):
    """What was new."""

    turns: int = 0
    verdicts: int = 0
    """How many of the turns had one."""
    episodes: int = 0
    delegations: int = 0
    redacted: list[str] = []


@use_case
def learn_transcript(store: Store, path: str | os.PathLike[str], finished: bool = True) -> Learned:
    """Record what a conversation and its subagents have done since it was last read.

    `finished` says that the agent has stopped, so that the open turn counts as well.
    """
    path, learned, notes = Path(os.path.abspath(path)), Learned(), Notes(store.folder)
    if path.parent.name == "subagents":
        path = path.parent.parent.with_name(f"{path.parent.parent.name}.jsonl")
    if not path.is_file():
        raise Refused(f"there is no transcript at {path}")
    if not notes.recording or notes.excluded(path):
        return learned
    readers = _READERS.setdefault(store, {})
    reader = readers.pop(path, None)  # Popped, so that after a failure the next call starts again.
    if reader is None or not reader.tail.intact():
        reader = Conversation(path, checkouts(store))
    for turn in reader.read(finished):
        if (episodes := record_turn(store, turn)) is not None:
            learned.episodes += episodes
            learned.delegations += turn.agent is not None
            learned.turns += turn.agent is None
            learned.verdicts += turn.agent is None and turn.verdict.outcome != "unknown"
    readers[path] = reader
    if len(readers) > KEPT_OPEN:
        del readers[next(iter(readers))]
    return learned


def in_git(store: Store) -> bool:
    return (store.project / ".git").exists()


def checkouts(store: Store) -> list[str]:
    """The folders whose conversations belong to this store."""
    return list(dict.fromkeys([str(store.project), *(worktrees(store.project) if in_git(store) else ())]))
