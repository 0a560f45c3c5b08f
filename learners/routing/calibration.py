"""Turning scores into the chance that a choice is right."""

from collections.abc import Sequence

import numpy as np

from .features import Doubles
from .signals import Signal

SHARPNESS = 13
NOBODY_SCORE = 0.2
BANDWIDTH = 1.0  # In log odds.
PRIOR_OUTCOMES = 12


def forecasts(scores: Doubles, idleness: float) -> Doubles:
    """A softmax over the agents and one more option, that nobody fits. Large scores count for less."""
    options = np.tanh(np.append(scores, NOBODY_SCORE + max(idleness, 0)))
    odds = np.exp(SHARPNESS * (options - options.max()))
    return np.clip(odds[:-1] / odds.sum(), 1e-4, 1 - 1e-3)


def calibrate(forecast: Doubles, signals: Sequence[Signal]) -> Doubles:
    """Scale each forecast's odds by how similar forecasts turned out: seen odds over expected odds."""
    judged = [(signal.forecast, signal.reward > 0) for signal in signals if signal.forecast is not None]
    if not judged:
        return forecast
    past, success = np.array(judged).T
    nearness = np.exp(-0.5 * ((_log_odds(forecast)[:, None] - _log_odds(past)) / BANDWIDTH) ** 2)
    total = nearness.sum(axis=1) + PRIOR_OUTCOMES
    seen, expected = ((nearness @ values + PRIOR_OUTCOMES * forecast) / total for values in (success, past))
    return 1 / (1 + np.exp(_log_odds(expected) - _log_odds(seen) - _log_odds(forecast)))


def _log_odds(chance: Doubles) -> Doubles:
    return np.log(chance / (1 - chance))
