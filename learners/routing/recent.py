"""The latest signals of all agents, which count for as much as their tasks resemble a new one."""

from collections.abc import Sequence

import numpy as np

from .features import Doubles, Features
from .signals import Signal

LIMIT = 256
UNRELATED_COSINE = 0.5
ALIKE_COSINE = 0.8


class Recent:
    def __init__(self, signals: Sequence[Signal]) -> None:
        self.signals = list(signals)
        self._vectors = Features([signal.features for signal in signals]).vectors

    def add(self, signal: Signal, task: Features) -> None:
        self.signals = [*self.signals[1 - LIMIT :], signal]
        self._vectors = np.concatenate([self._vectors[1 - LIMIT :], task.vectors])

    def near(self, task: Features) -> tuple[list[Signal], Doubles]:
        """The signals that bear on a task, and the closeness of each, up to 1."""
        closeness = (self._vectors @ task.vectors[0] - UNRELATED_COSINE) / (ALIKE_COSINE - UNRELATED_COSINE)
        close = np.flatnonzero(closeness > 0)
        return [self.signals[index] for index in close.tolist()], np.minimum(closeness[close], 1)
