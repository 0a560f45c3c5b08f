"""Ranks the files that a task is likely to change, by a log-linear model of three signals.

1. Votes: the most similar earlier tasks vote for their files.
2. Words: for each word of the task, the share of the latest tasks with that word that changed the file.
3. Names: the task's words in the file's own name, and in its folders.

A file's probability is the softmax of the weighted sum. Tests, docs and settings change along with almost
anything, so they rank low unless the task is about them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import exp

from ..search.words import terms
from .paths import Role, path_terms, role

NEIGHBOURS = 50
LATEST_WITH_WORD = 24
CANDIDATES = 40  # From each of the first two signals.

VOTE_POWER, WORD_POWER, NAME_WEIGHT, FOLDER_WEIGHT = 0.8, 0.65, 1.0, 0.55
VOTE_FLOOR, WORD_FLOOR = 0.003, 0.02
SHARPNESS = 4  # How much more a near task's vote counts than a far one's.
UNSEEN_TASKS = 3  # Keeps a word that was seen once from naming its files with certainty.
SIDE_WEIGHT = 0.02
SIDE_TASK_SHARE = 0.85

_ASKS_FOR: dict[Role, set[str]] = {
    "test": set(terms("test spec fixture flaky")),
    "docs": set(terms("doc docs documentation document readme guide")),
    "example": set(terms("example demo sample")),
}


@dataclass(frozen=True)
class Change:
    """The files that one earlier task changed, and how far to trust it, from 0 to 1."""

    key: int
    files: tuple[str, ...]
    weight: float = 1.0


@dataclass(frozen=True)
class RankedFile:
    file: str
    probability: float
    votes: float
    words: float
    name: float


def rank_files(
    task: str, neighbours: Sequence[tuple[Change, float]], by_word: Iterable[Sequence[Change]]
) -> list[RankedFile]:
    """Candidate files, best first. Neighbours come with a search score, which is taken relative to the best.

    >>> login, cart = Change(1, ("auth/login.py",)), Change(2, ("shop/cart.py",))
    >>> [each.file for each in rank_files("login hangs", [(login, 0.8), (cart, 0.3)], [[login]])]
    ['auth/login.py', 'shop/cart.py']
    """
    words, best = set(terms(task)), max((score for _, score in neighbours), default=0) or 1
    near = [(change, change.weight * exp(SHARPNESS * (score / best - 1))) for change, score in neighbours]
    wanted = _wanted_roles(words, near)
    votes: dict[str, float] = defaultdict(float)
    by_words: dict[str, float] = defaultdict(float)
    _share_out(votes, near, wanted, 0)
    for latest in by_word:
        _share_out(by_words, [(change, change.weight) for change in latest], wanted, UNSEEN_TASKS)

    scored = []
    for file in {file for tally in (votes, by_words) for file in nlargest(CANDIDATES, tally, tally.__getitem__)}:
        own, folders = path_terms(file)
        name = NAME_WEIGHT * len(words & own) / (len(own) or 1) + FOLDER_WEIGHT * min(len(words & folders), 3)
        odds = (votes[file] + VOTE_FLOOR) ** VOTE_POWER * (by_words[file] + WORD_FLOOR) ** WORD_POWER * exp(name)
        scored.append((odds if role(file) in wanted else odds * SIDE_WEIGHT, file, name))
    scored.sort(reverse=True)
    total = sum(odds for odds, _, _ in scored)
    return [RankedFile(file, odds / total, votes[file], by_words[file], name) for odds, file, name in scored]


def _wanted_roles(words: set[str], near: Sequence[tuple[Change, float]]) -> set[Role]:
    """Source; what the task's words ask for; and what similar tasks changed, if they left the source alone."""
    wanted: set[Role] = {"source", *(name for name, asking in _ASKS_FOR.items() if words & asking)}
    aside = [(change, vote) for change, vote in near if "source" not in map(role, change.files)]
    if sum(vote for _, vote in aside) > SIDE_TASK_SHARE * sum(vote for _, vote in near):
        wanted.update(map(role, max(aside, key=lambda pair: pair[1])[0].files))
    return wanted


def _share_out(
    tally: dict[str, float], voters: Sequence[tuple[Change, float]], wanted: set[Role], unseen: float
) -> None:
    """Add each voter's share of all votes to its files. One that changed many says less about each."""
    voters = [(c, vote * (SIDE_WEIGHT if wanted.isdisjoint(map(role, c.files)) else 1)) for c, vote in voters]
    total = (sum(vote for _, vote in voters) + unseen) or 1
    for change, vote in voters:
        share = vote / total / (len(change.files) or 1) ** (1 / 3)
        for file in change.files:
            tally[file] += share
