"""What a failure says about the next attempt: the task is likely a hard one, so everyone's odds fall."""

from collections.abc import Collection, Mapping

import numpy as np

from .window import Doubles

ODDS = np.array([1.0, 0.6, 0.25])
"""By setback, the factor on a model's odds of success."""


def setback(model: str, failed: Collection[str], costs: Mapping[str, float]) -> int:
    """0 for a first attempt, 1 if only cheaper models have failed, and 2 otherwise."""
    if not failed:
        return 0
    return 1 if all(costs.get(other, 0) < costs.get(model, np.inf) for other in failed) else 2


def lowered(chance: Doubles, factor: Doubles) -> Doubles:
    """The chance whose odds are `factor` times as high."""
    return chance * factor / (chance * factor + 1 - chance)
