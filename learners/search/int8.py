"""Exact cosine search over vectors kept as one byte a dimension."""

import numpy as np

from ..vectors import DIMENSIONS, Int8
from .column import Column, Mask, Scores, Slots, best

TILE_ROWS = 256  # Widened to floats, a tile still fits the processor's cache.


class Int8Scan:
    """Holds the vectors. The other scans only propose slots, which this one scores.

    A dot product of two int8 vectors is a whole number below 2**24, so float32 computes it without rounding,
    and a score is the same on every machine and in any order.
    """

    name = "int8"

    def __init__(self) -> None:
        self.vectors = Column(np.int8, DIMENSIONS)
        self.norms = Column(np.float64)

    def add(self, vectors: Int8) -> None:
        self.vectors.extend(vectors)
        self.norms.extend(lengths(vectors))

    def cosines(self, query: Int8, slots: Slots) -> Scores:
        wide = query.astype(np.float32)
        dots = np.empty(len(slots))
        for start in range(0, len(slots), TILE_ROWS):
            tile = self.vectors.values.take(slots[start : start + TILE_ROWS], axis=0)
            dots[start : start + TILE_ROWS] = tile.astype(np.float32) @ wide
        return dots / (self.norms.values[slots] * lengths(query))

    def propose(self, query: Int8, allowed: Mask, count: int) -> Slots:
        slots = np.flatnonzero(allowed)
        return slots[best(self.cosines(query, slots), count)]


def lengths(vectors: Int8) -> Scores:
    return np.sqrt(np.maximum(np.einsum("...i,...i", vectors, vectors, dtype=np.int32), 1))
