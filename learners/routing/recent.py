"""The latest signals of all agents, which count for as much as their tasks resemble a new one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .features import Doubles, Features
from .signals import Signal

LIMIT = 256
UNRELATED_COSINE = 0.3
ALIKE_COSINE = 0.8
ORDINARY_RUN = 6


class Recent:
    def __init__(self, signals: Sequence[Signal]) -> None:
        self.signals = list(signals)
        self._vectors = Features([signal.features for signal in signals]).vectors

    def add(self, signal: Signal, task: Features) -> None:
        self.signals = [*self.signals[1 - LIMIT :], signal]
        self._vectors = np.concatenate([self._vectors[1 - LIMIT :], task.vectors])

    def near(self, task: Features) -> tuple[list[Signal], Doubles]:
        """The signals that bear on a task, and how much each one counts."""
        closeness = (self._vectors @ task.vectors[0] - UNRELATED_COSINE) / (ALIKE_COSINE - UNRELATED_COSINE)
        close = np.flatnonzero(closeness > 0)
        signals = [self.signals[index] for index in close.tolist()]
        return signals, np.minimum(closeness[close], 1) ** 2 * _alarm(signals)


def _alarm(signals: Sequence[Signal]) -> Doubles:
    """An agent's unbroken run of failures is seldom chance, so the longer it is, the more they count."""
    runs: dict[str, list[int]] = defaultdict(list)
    for index, signal in enumerate(signals):
        if signal.reward < 0:
            runs[signal.agent].append(index)
        else:
            runs.pop(signal.agent, None)
    factors = np.ones(len(signals))
    for run in runs.values():
        factors[run] += (len(run) / ORDINARY_RUN) ** 2
    return factors
