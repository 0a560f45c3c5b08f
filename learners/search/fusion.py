"""One ranking from two signals: the mean of min-max-scaled cosine and BM25 scores."""

from .column import Scores

# A signal that barely varies is not stretched to the full range: that would turn noise into a verdict.
LEAST_SPREAD = 0.2


def fuse(cosines: Scores, words: Scores) -> Scores:
    """Scores from 0 to 1. They compare only within one query's candidates."""
    return (_scaled(cosines) + _scaled(words / (words.max() or 1))) / 2


def _scaled(scores: Scores) -> Scores:
    return 1 - (scores.max() - scores) / max(scores.max() - scores.min(), LEAST_SPREAD)
