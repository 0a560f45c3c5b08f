"""Turning scores into the chance that a choice is right."""

from collections.abc import Sequence

import numpy as np

from .features import Doubles
from .signals import Signal

SHARPNESS = 16
NOBODY_SCORE = 0.2
BANDWIDTH = 1.2  # In log odds.
PRIOR_OUTCOMES = 5


def forecasts(scores: Doubles, idleness: float) -> Doubles:
    """A softmax over the agents and one more option, that nobody fits. Large scores count for less."""
    ordinary = min(np.sort(scores)[(len(scores) - 1) // 2], 0)  # Teachings push most scores down together.
    options = np.tanh(np.append(scores, ordinary + NOBODY_SCORE + max(idleness, 0)))
    odds = np.exp(SHARPNESS * (options - options.max()))
    return np.clip(odds[:-1] / odds.sum(), 1e-4, 1 - 1e-3)


def calibrate(forecast: Doubles, signals: Sequence[Signal]) -> Doubles:
    """How often forecasts like each of these came true. The forecast itself counts as a few outcomes."""
    judged = [(signal.forecast, signal.reward > 0) for signal in signals if signal.forecast is not None]
    if not judged:
        return forecast
    past, success = np.array(judged).T
    nearness = np.exp(-0.5 * ((_log_odds(forecast)[:, None] - _log_odds(past)) / BANDWIDTH) ** 2)
    return (nearness @ success + PRIOR_OUTCOMES * forecast) / (nearness.sum(axis=1) + PRIOR_OUTCOMES)


def _log_odds(chance: Doubles) -> Doubles:
    return np.log(chance / (1 - chance))
