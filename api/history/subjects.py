"""What commit messages say: the task, the kind of work, and what was reverted."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

_PREFIX = re.compile(r"([A-Za-z]+)(?:\(([^)]*)\))?!?: *")
_TYPES = {
    "feat",
    "fix",
    "perf",
    "refactor",
    "test",
    "docs",
    "chore",
    "build",
    "ci",
    "style",
    "revert",
    "release",
}
_SPELLINGS = {"feature": "feat", "bugfix": "fix", "bug": "fix", "tests": "test", "doc": "docs"}
_REFERENCE = re.compile(r" ?\((?:\w+ )?#\d+(?:, (?:\w+ )?#\d+)*\)")
_VERSION = r"(?:\S+[ @])?v?\d+\.\d+\S*"
_RELEASE = re.compile(
    rf"(?:(?:prepare |bump )?(?:release|version):? (?:version |to )?|publish )?{_VERSION}", re.I
)
_BOT = re.compile(r"\[bot\]|\b(?:dependabot|renovate|github-actions)\b|[ -]bot\b", re.I)
_REVERTED_HASH = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_REVERTED_MERGE = re.compile(rf"{_REVERTED_HASH.pattern}, reversing\s+changes made to ([0-9a-f]{{7,64}})")
_REVERT = re.compile(r"(?:\w+(?:\([^)]*\))?: *)?revert(?:\([^)]*\))?[:,]? +(.*)", re.I)
_NUMBER = re.compile(r"#(\d+)")
_OWN_NUMBER = re.compile(r" \(#(\d+)\)$")


@dataclass(frozen=True)
class Commit:
    hash: str
    time: datetime
    author: str
    subject: str
    body: str

    @property
    def type(self) -> str | None:
        """The Conventional Commits type, if the subject has one."""
        word = prefix[1].lower() if (prefix := _PREFIX.match(self.subject)) else ""
        return _SPELLINGS.get(word) or (word if word in _TYPES else None)

    @property
    def summary(self) -> str:
        """The subject without its type, scope and pull request number."""
        return _REFERENCE.sub(
            "", _PREFIX.sub("", self.subject, count=1) if self.type else self.subject
        ).strip()

    @property
    def task(self) -> str:
        """The summary after its scope, which names the part of the project."""
        scope = prefix[2] if self.type and (prefix := _PREFIX.match(self.subject)) else None
        return (f"{scope}: {self.summary}" if scope else self.summary) or self.subject or self.hash[:12]

    @property
    def routine(self) -> bool:
        """A release, or a bot's work: nothing that a task resembles."""
        release = (
            self.type == "release"
            or self.subject.startswith("chore(release)")
            or _RELEASE.fullmatch(self.summary)
        )
        return bool((release and self.type not in ("fix", "feat")) or _BOT.search(self.author))


def reverted(commits: Sequence[Commit], between: Callable[[str, str], list[str]]) -> dict[str, Commit]:
    """By hash, those of the commits that a later one takes back, with that one. They come oldest first.

    Squash merges lose the hash, so a revert may name its commit only by subject or pull request number.
    Reverting a merge takes back the hashes `between` its main parent and itself.
    """
    earlier: dict[str, str] = {}
    found: dict[str, Commit] = {}
    for commit in commits:
        subject = _OWN_NUMBER.sub("", commit.subject)
        hashes = _REVERTED_HASH.findall(commit.body)
        if merge := _REVERTED_MERGE.search(commit.body):
            hashes += between(merge[2], merge[1])
        names = [name[:7] for name in hashes if name[:7] in earlier]
        if not names and (revert := _REVERT.match(subject)):
            names = [
                _OWN_NUMBER.sub("", revert[1].strip("\"'")),
                *(f"#{n}" for n in _NUMBER.findall(revert[1])),
            ]
        found.update((earlier[name], commit) for name in names if name in earlier)
        earlier[commit.hash[:7]] = earlier[subject] = commit.hash
        if number := _OWN_NUMBER.search(commit.subject):
            earlier[f"#{number[1]}"] = commit.hash
    return found
