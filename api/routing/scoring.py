"""The router's score, with the term of a promoted network if there is one."""

from typing import Any

import numpy as np

from ...learners.routing.router import Choice, Router
from ...learners.vectors import DIMENSIONS
from ...projections.routing.history import Signals
from ...projections.runner import View
from .. import steering
from ..audit.explaining import Terms
from ..store import Store
from .tasks import TaskFields, task_of


def choose(store: Store, view: View[Any], router: Router, fields: TaskFields, seed: int | None) -> Choice:
    gate = _gate(store, view, router, fields)
    return router.choose(Signals(view), task_of(fields), seed, gate.terms if gate else 0.0)


def take_apart(
    store: Store, view: View[Any], router: Router, fields: TaskFields, names: list[str]
) -> list[Terms]:
    """The scores that `choose` gives these agents, as a prior and each event's share."""
    gate, terms = _gate(store, view, router, fields), []
    parts = router.explain(Signals(view), task_of(fields), names)
    for name, (prior, positions, shares) in zip(names, parts, strict=True):
        if gate:
            positions, shares = (
                [*positions, gate.position],
                np.append(shares, gate.terms[router.columns[name]]),
            )
        terms.append(Terms(name, prior, positions, shares))
    return terms


def _gate(store: Store, view: View[Any], router: Router, fields: TaskFields) -> steering.GateTerms | None:
    return steering.gate_terms(
        store, np.frombuffer(fields["blob"], np.int8, DIMENSIONS), router.agents, view.at
    )
