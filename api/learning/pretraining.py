"""Learning from all that a project has already done."""

import time
from collections import Counter
from functools import partial
from pathlib import PurePosixPath

from ..advice.advising import warm
from ..audit.figures import stats
from ..audit.integrity import Stages, unwatched
from ..faults import translated
from ..history.git import between, read_changes, read_commits
from ..history.issues import IssuesUnavailable, read_issues
from ..history.subjects import reverted
from ..hosts.notes import Notes
from ..inputs import check_count
from ..results import Result
from ..store import Store
from ..transcripts.locate import find_transcripts, folder_name, projects_folder
from .closed_issues import record_issues
from .commit_types import teach_router
from .commits import record_commits, record_reverts, unknown_among
from .conversations import checkouts, in_git, learn_transcript
from .trial import Trial, try_on

BATCH = 500
MOST_HELD_BACK = 150
HELD_BACK_SHARE = 0.15


class Counts(Result):
    position: int
    trajectories: int
    patterns: int
    feedback: int


class Pretrained(Result):
    """The numbers count only what was new in this run."""

    before: Counts
    after: Counts
    commits: int = 0
    reverted: int = 0
    files: int = 0
    file_types: dict[str, int] = {}
    issues: int = 0
    conversations: int = 0
    turns: int = 0
    episodes: int = 0
    held_back: Trial | None = None
    notes: list[str] = []
    """Each source that gave nothing, and why."""
    seconds: float = 0.0


def pretrain(store: Store, limit: int | None = None, *, stages: Stages = unwatched) -> Pretrained:
    """Learn from the commits (or the newest `limit`), closed issues and past transcripts that are new.

    Each batch is its own transaction, so others can use the store meanwhile, and a killed run resumes.
    """
    started, before = time.perf_counter(), _counts(store)
    done = Pretrained(before=before, after=before)
    with translated(store.folder):
        if in_git(store):
            _commits(store, None if limit is None else check_count(limit, "limit", 10**9), done, stages)
            _issues(store, done, stages)
        else:
            done.notes.append(f"No commits or issues were read: {store.project} is not in a git repository.")
        _transcripts(store, done, stages)
    if store.position() > before.position:
        warm(store)
    done.after, done.seconds = _counts(store), time.perf_counter() - started
    return done


def _counts(store: Store) -> Counts:
    figures = stats(store)
    return Counts(**{name: getattr(figures, name) for name in Counts.model_fields})


def _commits(store: Store, limit: int | None, done: Pretrained, stages: Stages) -> None:
    commits = read_commits(store.project, limit)
    if not commits:
        done.notes.append("There are no commits to read.")
        return
    fresh, files = unknown_among(store, commits), set[str]()
    newest = {
        commit.hash
        for commit in commits[len(commits) - min(MOST_HELD_BACK, int(HELD_BACK_SHARE * len(commits))) :]
    }
    earlier, held = [c for c in fresh if c.hash not in newest], [c for c in fresh if c.hash in newest]
    progress = stages("Commits")
    for batch in filter(
        None, [*(earlier[start : start + BATCH] for start in range(0, len(earlier), BATCH)), held]
    ):
        changes = read_changes(store.project, [commit.hash for commit in batch])
        if batch is held:
            done.held_back = try_on(store, held, changes)
        record_commits(store, batch, changes)
        files.update(file for each in changes.values() for file in each.files)
        done.commits += len(batch)
        progress(done.commits, len(fresh))
    reverts = reverted(commits, partial(between, store.project))
    done.reverted, done.files = record_reverts(store, reverts), len(files)
    done.file_types = dict(
        Counter(PurePosixPath(file).suffix or "none" for file in sorted(files)).most_common(10)
    )
    teach_router(store, commits, reverts)


def _issues(store: Store, done: Pretrained, stages: Stages) -> None:
    try:
        issues = read_issues(store.project)
    except IssuesUnavailable as reason:
        done.notes.append(f"No issues were read: {reason}.")
        return
    progress = stages("Issues")
    for start in range(0, len(issues), BATCH):
        done.issues += record_issues(store, issues[start : start + BATCH])
        progress(min(start + BATCH, len(issues)), len(issues))


def _transcripts(store: Store, done: Pretrained, stages: Stages) -> None:
    if not Notes(store.folder).recording:
        done.notes.append("No transcripts were read: recording is off for this project.")
        return
    if not (paths := find_transcripts(checkouts(store))):
        done.notes.append(f"No transcripts were found in {projects_folder() / folder_name(store.project)}.")
        return
    progress = stages("Transcripts")
    for count, path in enumerate(paths, 1):
        learned = learn_transcript(store, path, finished=True)
        done.conversations += bool(learned.turns or learned.delegations)
        done.turns += learned.turns
        done.episodes += learned.episodes
        progress(count, len(paths))
