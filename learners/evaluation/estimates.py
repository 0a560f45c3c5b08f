"""What another policy would have earned, from rewards and the logged probabilities of the choices.

Self-normalised: Swaminathan and Joachims, 2015. Doubly robust: Dudík, Langford and Li, 2011.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

Z = 1.96
DOUBT = 2.0
"""How many rewards, as far off as can be, each interval allows for beyond those that were seen."""


class Trial(NamedTuple):
    """An entry for each logged choice."""

    rewards: Doubles
    weights: Doubles
    """The other policy's probability of the choice, over the logged one."""
    predicted: Doubles
    """The reward that was foreseen for the choice."""
    predicted_other: Doubles
    """The reward that was foreseen for what the other policy would choose."""
    lowest: float = -1.0

    def part(self, rows: slice) -> "Trial":
        return Trial(*(column[rows] for column in self[:4]), self.lowest)  # pyright: ignore


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def as_logged(rewards: Doubles, lowest: float = -1.0) -> Trial:
    """The trial of the policy that wrote the log."""
    return Trial(rewards, np.ones_like(rewards), np.zeros_like(rewards), np.zeros_like(rewards), lowest)


def effective_size(trial: Trial) -> float:
    """How many choices of its own would tell as much about the policy (Kish's formula)."""
    return float(trial.weights.sum() ** 2 / (trial.weights @ trial.weights or 1))


def support(trial: Trial) -> float:
    """The share of the policy's choices that the log stands for. Were all tried, weights would average 1."""
    return min(float(trial.weights.mean()), 1.0)


def self_normalised(trial: Trial) -> Interval | None:
    """None if the log has no choice that the policy would make."""
    if not trial.weights.any():
        return None
    value = float(np.average(trial.rewards, weights=trial.weights))
    return _interval(trial, value, value, trial.rewards - value)


def doubly_robust(trial: Trial) -> Interval:
    """The predicted reward, corrected by the weighted errors of prediction."""
    errors = trial.rewards - trial.predicted
    error = float(trial.weights @ errors / (trial.weights.sum() or 1))
    value = float(np.clip(trial.predicted_other.mean() + support(trial) * error, trial.lowest, 1))
    seen = self_normalised(trial)
    return _interval(trial, value, seen.value if seen else value, errors - error)


def _interval(trial: Trial, value: float, seen: float, deviations: Doubles) -> Interval:
    """A 95% interval that holds when a few weights are huge, and when some choices were never tried.

    The usual normal interval is too narrow then, because the rare choices that would widen it are missing
    from the log. So the unsupported share may have earned anything, and the variance has DOUBT more terms.
    """
    shares = trial.weights / (trial.weights.sum() or 1)
    variance, size = float(np.sum((shares * deviations) ** 2)), max(effective_size(trial), 1)
    known, ends = support(trial), []
    for extreme in (trial.lowest, 1.0):
        margin = Z * (variance + DOUBT * ((extreme - value) / (size + DOUBT)) ** 2) ** 0.5
        end = (value if known == 1 else known * seen + (1 - known) * extreme, value)
        ends.append(min(end) - margin if extreme < 1 else max(end) + margin)
    return Interval(value, max(ends[0], trial.lowest), min(ends[1], 1.0))
