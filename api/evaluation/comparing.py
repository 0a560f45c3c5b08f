"""A policy's estimated reward beside that of the choices which were really made."""

from typing import Literal

from ...learners.evaluation import estimates
from ...learners.evaluation.estimates import Doubles, Trial
from ..results import Result

ENOUGH = 30
"""The fewest outcomes, and the smallest effective sample, from which "no clear difference" is concluded."""
ENOUGH_SUPPORT = 0.5


class Estimate(Result):
    """A mean reward, with its 95% interval."""

    value: float
    low: float
    high: float


class Comparison(Result):
    policy: str
    outcomes: int
    as_run: Estimate | None = None
    """What the real choices earned on the same tasks."""
    self_normalised: Estimate | None = None
    doubly_robust: Estimate | None = None
    effective_size: float = 0.0
    support: float = 0.0
    """The share of the policy's choices that the log stands for."""
    verdict: Literal["better", "worse", "no clear difference", "too little data"] = "too little data"
    """Of the policy, against the real choices."""


def compare(policy: str, trial: Trial, earned: Doubles | None = None) -> Comparison:
    """`earned` is what the real choices earned, if that is not the trial's rewards."""
    if not len(trial.rewards):
        return Comparison(policy=policy, outcomes=0)
    logged = estimates.as_logged(trial.rewards if earned is None else earned, trial.lowest)
    real, other = estimates.doubly_robust(logged), estimates.doubly_robust(trial)
    plain = estimates.self_normalised(trial)
    result = Comparison(
        policy=policy,
        outcomes=len(trial.rewards),
        as_run=Estimate(**real._asdict()),
        self_normalised=Estimate(**plain._asdict()) if plain else None,
        doubly_robust=Estimate(**other._asdict()),
        effective_size=round(estimates.effective_size(trial), 1),
        support=round(estimates.support(trial), 4),
    )
    if result.outcomes >= ENOUGH and (other.low > real.high or other.high < real.low):
        result.verdict = "better" if other.value > real.value else "worse"
    elif result.effective_size >= ENOUGH and result.support >= ENOUGH_SUPPORT:
        result.verdict = "no clear difference"
    return result


def lowest(rewards: Doubles) -> float:
    """The bottom of the scale: -1, unless a cost was higher than its task was worth."""
    return float(rewards.min(initial=-1))
