"""Commits as trajectories."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...learners.advice.paths import role
from ...ledger import links
from ...ledger.events.advice import FilesRenamed
from ...ledger.records import Draft, derive_id
from ..history.git import Changes
from ..history.subjects import Commit
from ..memory.episodes import Episode, record_trajectories
from ..memory.trajectories import end_trajectory
from ..store import Store
from ..use_case import use_case

SOURCE = "git"
SWEEPING_FILES = 40
DISCOUNT = 0.2


def id_of(commit: Commit) -> str:
    return derive_id(SOURCE, commit.hash)


def time_ms(commit: Commit) -> int:
    return int(commit.time.timestamp() * 1000)


def telling_files(commit: Commit, changes: Changes) -> list[str]:
    """The files that say where such a task is done: none for a bot, a release or a sweeping commit."""
    files = [file for file in changes.files if role(file) != "generated" and file.strip()]
    return [] if commit.routine or len(files) > SWEEPING_FILES else files


@use_case
def unknown_among(store: Store, commits: Sequence[Commit]) -> list[Commit]:
    known = store.log.find(map(id_of, commits))
    return [commit for commit in commits if id_of(commit) not in known]


def _episode(commit: Commit, changes: Changes) -> Episode:
    base = Episode(commit.task, id=id_of(commit), time_ms=time_ms(commit), source=SOURCE)
    if commit.routine:
        return replace(base, note=f"commit {commit.hash[:12]}, a release or a bot's")
    files = telling_files(commit, changes)
    return replace(
        base,
        outcome="success",
        files=files,
        weight=1 if files else DISCOUNT,
        note=f"commit {commit.hash[:12]}",
    )


@use_case
def record_commits(store: Store, commits: Sequence[Commit], changes: Mapping[str, Changes]) -> None:
    """Renames go first, so that a run that is killed between the two loses none when it is resumed."""
    if renames := [
        Draft(FilesRenamed(renames=moved), derive_id(id_of(commit), "renames"), time_ms(commit), SOURCE)
        for commit in commits
        if (moved := changes[commit.hash].renames)
    ]:
        store.append(*renames)
    record_trajectories(store, [_episode(commit, changes[commit.hash]) for commit in commits])


@use_case
def record_reverts(store: Store, reverts: Mapping[str, Commit]) -> int:
    """Turn each reverted commit's verdict into a failure, and return how many were new."""
    by_id = {derive_id(SOURCE, name): revert for name, revert in reverts.items()}
    due = still_due(store, list(by_id), "reverted")
    with store.acting(source=SOURCE):
        for id in due:
            note, when = f"reverted by {by_id[id].hash[:12]}", time_ms(by_id[id])
            end_trajectory(
                store, id, "failure", note=note, revise=True, id=derive_id(id, "reverted"), time_ms=when
            )
    return len(due)


def still_due(store: Store, ids: Sequence[str], sequel: str) -> list[str]:
    """Those of the events that still count, and have no event `derive_id(id, sequel)` yet."""
    positions, done = store.log.find(ids), store.log.find(derive_id(id, sequel) for id in ids)
    gone = links.withdrawn(store.log, positions.values(), store.position())
    return [
        id
        for id in ids
        if id in positions and positions[id] not in gone and derive_id(id, sequel) not in done
    ]
