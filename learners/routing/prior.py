"""What to expect of each agent before any outcome, from texts that are typical of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..vectors import DIMENSIONS
from . import ridge
from .features import HASHES, Columns, Doubles, Features

PENALTY = 1.5
WORD_EMPHASIS = 1.4  # With no collisions and clean labels, words deserve more trust here than in outcomes.
CENTRE_COUNT = 20  # The mean of a few texts says little of tasks in general, so it is shrunk.
TYPICAL_COUNT = 16  # An agent with fewer texts has each one count for more.

CEILING = 0.75  # Below the usual reward, so that a success is always good news.
STEEPNESS = 2.2


def train(texts: Sequence[Sequence[bytes]], idle: Sequence[bytes], topics: Sequence[bytes]) -> bytes:
    """Regress "whose text is this?" on each agent's encoded texts, and pack the result for `Prior`.

    `idle` texts are no task at all. `topics` are subjects that any agent might work on: they belong to
    nobody, which teaches the regression to go by the kind of work.
    """
    if not any(texts):
        return b""
    groups = [*texts, idle, topics]
    counts = np.array([len(group) for group in groups])
    features = Features([text for group in groups for text in group])
    emphasis = np.sqrt(np.maximum(TYPICAL_COUNT / counts.repeat(counts), 1))[:, None]
    vocabulary = np.unique(features.words)
    scales = np.repeat([1, WORD_EMPHASIS], [DIMENSIONS, len(vocabulary)])
    rows = features.dense(_columns(vocabulary), len(scales)) * scales * emphasis
    owners = np.eye(len(groups)).repeat(counts, axis=0)[:, :-1]
    weights = ridge.fit(rows, owners * emphasis, PENALTY) * scales[:, None]
    centre = features.vectors.sum(axis=0) / (len(rows) + CENTRE_COUNT)
    words = np.array([len(vocabulary), *vocabulary], "<u2")
    return words.tobytes() + np.concatenate([centre, weights.ravel()]).astype("<f2").tobytes()


class Prior:
    """Agents beyond those that were trained have no weights. The last column is for idle talk."""

    def __init__(self, trained: bytes, agents: int) -> None:
        self.blank = not trained
        stored = np.frombuffer(trained or bytes(2 + 4 * DIMENSIONS), "<u2")
        words = int(stored[0])
        numbers = stored[1 + words :].view("<f2").astype(np.float64)
        weights = numbers[DIMENSIONS:].reshape(DIMENSIONS + words, -1)
        self.centre: Doubles = numbers[:DIMENSIONS].copy()
        self._columns = _columns(stored[1 : 1 + words])
        self._weights = np.zeros((len(weights) + 1, agents + 1))
        self._weights[:-1, : weights.shape[1] - 1] = weights[:, :-1]
        self._weights[:-1, -1] = weights[:, -1]

    def expect(self, tasks: Features, agents: slice = slice(-1)) -> Doubles:
        """The expected reward, by task and agent. It is 0 for an agent of which nothing is known."""
        return CEILING * np.tanh(STEEPNESS * tasks.times(self._columns, self._weights[:, agents]))

    def idleness(self, task: Features) -> float:
        """On the scale of `expect`, how much a text looks like no task at all."""
        return float(self.expect(task, slice(-1, None))[0, 0])


def _columns(vocabulary: NDArray[np.uint16]) -> Columns:
    """Each known word has a column of its own. All other words share the last, whose weights are zero."""
    columns = np.full(HASHES, DIMENSIONS + len(vocabulary))
    columns[vocabulary] = DIMENSIONS + np.arange(len(vocabulary))
    return columns
