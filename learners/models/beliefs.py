"""A Beta belief in a model's chance on one task, from the attempts in its bucket and at tasks like it."""

from typing import NamedTuple

import numpy as np

from . import changes, setbacks
from .window import LIMIT, RECENT, Columns, Doubles, Integers

BUCKET_STRENGTH = 8.0
KIND_STRENGTH = 3.0
BUCKET_TRUST = 0.15
REPEAT_DISCOUNT = 2.0
NEIGHBOURS = 24
FAINTEST = 0.01
MEMORY = 30.0

_KIND_FADE = np.exp(-np.arange(LIMIT) / LIMIT)
_BUCKET_FADE = np.exp(-np.arange(RECENT) / 300)


class Belief(NamedTuple):
    """Beta(mean * strength, (1 - mean) * strength), where `mean` is `prior + shares.sum()`."""

    prior: float
    mean: float
    strength: float
    attempts: Integers
    """The indexes, in the window, of the attempts that the shares are of."""
    shares: Doubles

    @property
    def deviation(self) -> float:
        return round((self.mean * (1 - self.mean) / (self.strength + 1)) ** 0.5, 6)


def closeness(likeness: Doubles) -> Doubles:
    """How much each attempt counts as one of the same kind. The nearest few count in full, if near at all."""
    nearest = np.partition(likeness, -NEIGHBOURS)[-NEIGHBOURS] if len(likeness) > NEIGHBOURS else 0
    return np.minimum(likeness / max(nearest, FAINTEST), 1) * _KIND_FADE[: len(likeness)]


def believe(seen: Columns, near: Doubles, model: int, bucket: int, setback: int, prior: float) -> Belief:
    own = np.flatnonzero(seen.model == model)
    if not len(own):
        return Belief(prior, prior, KIND_STRENGTH, own, np.zeros(0))
    solved = seen.solved[own]
    easier = (setbacks.ODDS[setback] / setbacks.ODDS)[seen.setback[own]]
    wins = solved * np.minimum(easier, 1)
    trials = wins + (1 - solved) / np.maximum(easier, 1)

    recent = own[: np.searchsorted(own, RECENT)]
    broad = np.zeros(len(own))
    broad[: len(recent)] = (
        _BUCKET_FADE[recent]
        * (seen.bucket[recent] == bucket)
        / (1 + REPEAT_DISCOUNT * seen.repeats[recent]) ** 2
    )
    in_bucket = broad @ trials
    broad /= BUCKET_STRENGTH + in_bucket
    surprises = wins - prior * trials

    kind = near[own]
    kind *= np.exp((kind - kind.cumsum()) / MEMORY)
    kind *= changes.still_current(kind, wins, trials, prior + broad @ surprises)
    strength = KIND_STRENGTH + kind @ trials
    shares = (KIND_STRENGTH * broad + kind) / strength * surprises
    return Belief(prior, float(prior + shares.sum()), float(strength + BUCKET_TRUST * in_bucket), own, shares)
