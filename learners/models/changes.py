"""Noticing that a rate has changed, so that what came before the change stops counting."""

import numpy as np

from .window import Doubles

HAZARD = 0.05
STRENGTH = 1.5


def still_current(weights: Doubles, wins: Doubles, trials: Doubles, expected: float) -> Doubles:
    """For each weighted attempt, newest first, the chance that the rate has not changed since."""
    won, tried = (weights * wins).cumsum(), (weights * trials).cumsum()
    fits = _evidence(won, tried, expected) + _evidence(won[-1] - won, tried[-1] - tried, expected)
    odds = np.exp(fits - fits.max())
    odds[:-1] *= HAZARD * weights[:-1]
    later = odds[::-1].cumsum()[::-1]
    return later / later[0]


def _evidence(won: Doubles, tried: Doubles, expected: float) -> Doubles:
    """The log of the Beta-binomial likelihood, by Stirling's formula, less a constant."""
    alpha, total = won + STRENGTH * expected, tried + STRENGTH
    return alpha * np.log(alpha) + (total - alpha) * np.log(total - alpha) - (total + 0.5) * np.log(total)
