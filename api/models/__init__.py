"""Choosing a model for a task, and learning from how it did."""

from ..store import Store
from . import deciding, explaining, figures, learning, roster, verifying

__all__ = ["Methods", "explaining"]


class Methods(Store):
    route_model = deciding.route_model
    model_outcome = learning.model_outcome
    models = roster.models
    set_models = roster.set_models
    model_stats = figures.model_stats
    verify_output = verifying.verify_output
