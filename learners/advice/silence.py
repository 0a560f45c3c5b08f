"""Which of the ranked files to name, and whether to name any."""

from collections.abc import Callable, Mapping
from math import exp
from typing import NamedTuple

from .paths import role

FILES = 3
CHECKED = 12  # How many of the best files are looked for. Those that are gone give up their probability.
LEAST_CONFIDENCE = 0.57
LEAST_RELEVANCE = 0.45


class Pick(NamedTuple):
    files: list[str]
    confidence: float
    """The share of all candidates' probability that the picked files hold."""
    sure: bool


def pick(
    scores: Mapping[str, float], relevance: Callable[[str], float], exists: Callable[[str], bool]
) -> Pick:
    """The best files that exist. Few candidates are always confident, so a task that changed one must fit.

    >>> pick({"gone.py": 9.0, "login.py": 5.0}, lambda _: 0.2, lambda file: file != "gone.py")
    Pick(files=['login.py'], confidence=1.0, sure=False)
    """
    odds: dict[str, float] = {}
    for file, score in scores.items():
        if len(odds) >= CHECKED or exists(file):
            odds[file] = exp(score)
    files = list(odds)[:FILES]
    if len(files) == FILES and "source" not in map(role, files):
        # Manifests, or pages, change together, so a third adds little. Code that goes with them is news.
        files[-1] = next((file for file in odds if role(file) == "source" and exists(file)), files[-1])
    confidence = sum(odds[file] for file in files) / (sum(odds.values()) or 1)
    sure = confidence >= LEAST_CONFIDENCE and any(relevance(file) >= LEAST_RELEVANCE for file in files)
    return Pick(files, confidence, sure)
