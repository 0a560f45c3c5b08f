"""MicroLoRA: a low-rank change to the query's vector, q + qAB (Hu et al., 2021). Stored vectors never change.

It is trained on the contrastive InfoNCE loss (van den Oord et al., 2018). Each document's word score is a fixed
part of its logit, so the adapter spends itself on what a word search gets wrong.
"""

from dataclasses import dataclass

import numpy as np

from ..vectors import DIMENSIONS, Floats, Int8, quantize, unit
from .network import Backward, Indices, log_softmax

RANK = 64
LEARNING_RATE = 0.001
TEMPERATURE = 0.03  # Low, so that the loss dwells on the closest rivals, which decide a ranking.
WORDS_WEIGHT = 0.2
JITTER = 1.5  # The length of the noise on a training query, so that the adapter learns its neighbourhood.


def initial(random: np.random.Generator) -> Floats:
    """An adapter that changes nothing yet, because B is zero."""
    down = random.normal(0, 0.5 / RANK**0.5, DIMENSIONS * RANK)
    return np.concatenate([down, np.zeros_like(down)]).astype(np.float32)


def adapt(weights: Floats, queries: Floats) -> Floats:
    """
    >>> query = np.ones(DIMENSIONS)
    >>> bool((adapt(initial(np.random.default_rng(0)), query) == query).all())
    True
    """
    down, up = _matrices(weights)
    return queries + queries @ down @ up


def adapt_stored(weights: Floats, query: Int8) -> Int8:
    """`adapt`, from and to the form that an index takes."""
    return quantize(adapt(weights, unit(query)))


@dataclass(frozen=True)
class Pairs:
    """Unit vectors of queries and documents. `helped` and `words` are queries by documents."""

    queries: Floats
    documents: Floats
    helped: Floats
    words: Floats

    def __len__(self) -> int:
        return len(self.queries)

    def objective(self, weights: Floats, rows: Indices, random: np.random.Generator) -> Backward:
        noise = random.standard_normal((len(rows), DIMENSIONS), np.float32) * (JITTER / DIMENSIONS**0.5)
        queries = self.queries[rows] + noise
        return self._contrast(weights, queries / np.linalg.norm(queries, axis=1, keepdims=True), rows)

    def likelihood(self, weights: Floats, rows: Indices) -> Backward:
        return self._contrast(weights, self.queries[rows], rows)

    def _contrast(self, weights: Floats, queries: Floats, rows: Indices) -> Backward:
        down, up = _matrices(weights)
        hidden = queries @ down
        moved = queries + hidden @ up
        lengths = np.linalg.norm(moved, axis=1, keepdims=True)
        adapted = moved / lengths
        logs = log_softmax((adapted @ self.documents.T + WORDS_WEIGHT * self.words[rows]) / TEMPERATURE)
        targets = self.helped[rows] / self.helped[rows].sum(axis=1, keepdims=True)

        by_adapted = (np.exp(logs) - targets) @ self.documents / TEMPERATURE
        by_moved = (by_adapted - adapted * (by_adapted * adapted).sum(axis=1, keepdims=True)) / lengths
        return Backward(-(targets * logs).sum(axis=1), [(queries, by_moved @ up.T), (hidden, by_moved)])


def _matrices(weights: Floats) -> tuple[Floats, Floats]:
    down, up = weights.reshape(2, -1)
    return down.reshape(DIMENSIONS, RANK), up.reshape(RANK, DIMENSIONS)
