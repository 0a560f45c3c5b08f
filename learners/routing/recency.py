"""Recency-weighted values, as in a Q-table: each signal moves a value part of the way to its reward.

Sutton and Barto, Reinforcement Learning, section 2.5.
"""

from collections.abc import Sequence

import numpy as np

from .features import Doubles
from .signals import TEACHINGS, History, Signal

TEACHING_WEIGHT = 5
CELL_SIGNALS = 64
CELL_SPEED = 2


def in_cell(history: History, cell: int, speed: float) -> tuple[Sequence[Signal], float]:
    """The signals behind a row of the Q-table, and their speed."""
    return history.in_cell(cell, CELL_SIGNALS), speed * CELL_SPEED


def shares(signals: Sequence[Signal], speeds: Doubles | float, agents: Sequence[str | None]) -> Doubles:
    """Each signal's part of each agent's value. A signal keeps exp(-speed * weight) of the value before it."""
    column = {agent: index for index, agent in enumerate(agents)}
    own = np.array([column.get(signal.agent, -1) for signal in signals])[:, None] == np.arange(len(agents))
    taught = np.array([signal.stream == TEACHINGS for signal in signals], bool)
    rewards = np.array([signal.reward for signal in signals])
    force = speeds * np.array([signal.weight for signal in signals]) * np.where(taught, TEACHING_WEIGHT, 1)
    decay = force[:, None] * (own | taught[:, None])
    since = decay[::-1].cumsum(axis=0)[::-1]
    return np.where(own, rewards[:, None], -1) * np.exp(decay - since) * -np.expm1(-decay)


def values(signals: Sequence[Signal], speeds: Doubles | float, columns: dict[str, int]) -> Doubles:
    """Each agent's value. All that no signal names have the same one, which is worked out once."""
    if not signals:
        return np.zeros(len(columns))
    named = [agent for agent in dict.fromkeys(signal.agent for signal in signals) if agent in columns]
    totals = shares(signals, speeds, [*named, None]).sum(axis=0)
    result = np.full(len(columns), totals[-1])
    result[[columns[agent] for agent in named]] = totals[:-1]
    return result
