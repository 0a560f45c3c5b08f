"""What an attempt is expected to cost: the stated cost, until costs are reported."""

import numpy as np

from .window import FADE, RECENT, Columns, Doubles, Integers

OTHER_KIND = 0.1
"""How much a cost counts that is from another bucket, or from a first attempt when this is a later one."""
STATED = 0.5
"""How many reports the stated cost counts for."""


def expected(seen: Columns, models: Integers, stated: Doubles, bucket: int, retry: bool) -> Doubles:
    """Stated costs are first brought to the scale of the reported ones, so that units cannot mix."""
    known = np.flatnonzero(~np.isnan(seen.cost[:RECENT]))
    alike = (seen.bucket[known] == bucket) & ((seen.setback[known] > 0) == retry)
    weights = (seen.model[known] == models[:, None]) * (FADE[known] * np.where(alike, 1, OTHER_KIND))
    spent, reports = weights @ seen.cost[known], weights.sum(axis=1)
    foreseen = reports @ stated
    scale = spent.sum() / foreseen if foreseen and spent.any() else 1
    return (spent + STATED * scale * stated) / (reports + STATED)
