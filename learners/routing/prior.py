"""What to expect of each agent before any outcome, from texts that are typical of it."""

from collections.abc import Sequence

import numpy as np

from ..vectors import DIMENSIONS
from . import ridge
from .features import Doubles, Features

SLOTS = 4096
PENALTY = 1.0
CENTRE_COUNT = 20  # The mean of a few texts says little of tasks in general, so it is shrunk.
TYPICAL_COUNT = 16  # An agent with fewer texts has each one count for more.

CEILING = 0.75  # Below the usual reward, so that a success is always good news.
STEEPNESS = 2.5


def train(texts: Sequence[Sequence[bytes]], idle: Sequence[bytes], topics: Sequence[bytes]) -> bytes:
    """Regress "whose text is this?" on each agent's encoded texts, and return what `Prior` reads.

    `idle` texts are no task at all. `topics` are subjects that any agent might work on: they belong to
    nobody, which teaches the regression to go by the kind of work.
    """
    if not any(texts):
        return b""
    groups = [*texts, idle, topics]
    counts = np.array([len(group) for group in groups])
    features = Features([text for group in groups for text in group])
    emphasis = np.sqrt(np.maximum(TYPICAL_COUNT / counts.repeat(counts), 1))[:, None]
    rows = features.dense(SLOTS) * emphasis
    used = rows.any(axis=0)
    weights = np.zeros((DIMENSIONS + SLOTS, len(groups)))
    weights[used] = ridge.fit(rows[:, used], np.eye(len(groups)).repeat(counts, axis=0) * emphasis, PENALTY)
    weights[:, -1] = 0
    weights[:DIMENSIONS, -1] = features.vectors.sum(axis=0) / (len(rows) + CENTRE_COUNT)
    return weights.astype("<f2").tobytes()


class Prior:
    """One column of weights for each agent that was trained, one for idle talk, and the mean embedding."""

    def __init__(self, trained: bytes, agents: int) -> None:
        stored = np.frombuffer(trained or bytes(4 * (DIMENSIONS + SLOTS)), "<f2").reshape(
            DIMENSIONS + SLOTS, -1
        )
        self.centre: Doubles = stored[:DIMENSIONS, -1].astype(np.float64)
        self._weights = np.zeros((len(stored), agents + 1), np.float64)
        self._weights[:, : stored.shape[1] - 2] = stored[:, :-2]
        self._weights[:, -1] = stored[:, -2]

    def expect(self, tasks: Features, agents: slice = slice(-1)) -> Doubles:
        """The expected reward, by task and agent. It is 0 for an agent of which nothing is known."""
        return CEILING * np.tanh(STEEPNESS * tasks.times(self._weights[:, agents]))

    def idleness(self, task: Features) -> float:
        """On the scale of `expect`, how much a text looks like no task at all."""
        return float(self.expect(task, slice(-1, None))[0, 0])
