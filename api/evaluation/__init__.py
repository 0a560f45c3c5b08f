"""Whether learning helped, whether another policy would have done better, and what was learned."""

from ..store import Store
from . import curves, difference, evaluating


class Methods(Store):
    learning_curves = curves.learning_curves
    evaluate = evaluating.evaluate
    diff = difference.diff
