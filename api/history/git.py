"""Commits and the files that they changed."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ...ledger.errors import Unavailable
from ..cutting import cut
from .subjects import Commit

MAX_SUBJECT, MAX_BODY = 300, 2_000
_LAST_SECOND = 253_402_300_799  # Of the year 9999. Git accepts later dates.

# A user's configuration must not change the output, nor a repository's start a program.
_LOG = ("log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8", "--no-ext-diff")


@dataclass
class Changes:
    """The files that a commit added, modified or moved, by their new names; and its moves, old name to new."""

    files: list[str] = field(default_factory=list)
    renames: dict[str, str] = field(default_factory=dict)


def git(repository: Path, *arguments: str, given: str = "") -> str:
    done = subprocess.run(["git", "-C", repository, *arguments], input=given.encode(), capture_output=True)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Unavailable(f"git {arguments[0]} failed in {repository}: {reason}")
    return done.stdout.decode(errors="replace")


def read_commits(repository: Path, limit: int | None = None) -> list[Commit]:
    """The newest commits that lead to HEAD, merges aside, oldest first. An empty repository has none."""
    order = (
        "--no-merges",
        "--date-order",
        "--reverse",
        f"--max-count={-1 if limit is None else limit}",
        "--ignore-missing",
        "HEAD",
        "--",
    )
    fields = iter(git(repository, *_LOG, "--format=%H%x00%ct%x00%an%x00%s%x00%b", *order).split("\0"))
    return [
        Commit(name, _time(seconds), author[:MAX_SUBJECT], cut(subject, MAX_SUBJECT), body[:MAX_BODY])
        for name, seconds, author, subject, body in zip(*[fields] * 5, strict=False)
    ]


def _time(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds) if seconds.isdigit() else 0, _LAST_SECOND), UTC)


def read_changes(repository: Path, hashes: Sequence[str]) -> dict[str, Changes]:
    """What each commit changed. A shallow clone's oldest commit seems to add every file, so it gets none."""
    found = {name: Changes() for name in hashes}
    cut = repository / git(repository, "rev-parse", "--git-path", "shallow").strip()
    wanted = found.keys() - set(cut.read_text().split() if cut.exists() else ())
    if not wanted:
        return found
    # Comparing contents would make a partial clone fetch each file, so there only exact moves count.
    moves = "-M100%" if ".promisor=true" in git(repository, "config", "--list") else "-M"
    diff = ("--format=%H", "--name-status", moves, "--root", "--no-relative", "--no-walk", "--stdin")
    fields = iter(git(repository, *_LOG, *diff, given="\n".join(wanted)).split("\0")[:-1])
    changes = Changes()
    for status in (name.strip() for name in fields):
        if status in found:
            changes = found[status]
            continue
        path = next(fields)
        if status.startswith("R"):
            old, path = path, next(fields)
            changes.renames[old] = path
        if status != "D":
            changes.files.append(path)
    return found


def between(repository: Path, start: str, end: str) -> list[str]:
    """The commits that lead to `end` and not to `start`. A rebase or a shallow clone may have lost either."""
    try:
        return git(repository, "rev-list", f"{start}..{end}", "--").split()
    except Unavailable:
        return []


def worktrees(repository: Path) -> list[str]:
    entries = git(repository, "worktree", "list", "--porcelain").split("\n")
    return [entry.removeprefix("worktree ") for entry in entries if entry.startswith("worktree ")]
