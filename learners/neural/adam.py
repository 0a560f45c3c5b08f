"""Minibatch descent by Adam (Kingma and Ba, 2015), held back by an EWC anchor."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..vectors import Floats
from .ewc import Anchor
from .network import Examples, batches

MOMENTUM, SMOOTHING = 0.9, 0.999


class Recipe(NamedTuple):
    epochs: int
    learning_rate: float
    batch_size: int
    strength: float = 0.01
    """Of the anchor's springs."""


class Adam:
    def __init__(self, weights: Floats, learning_rate: float) -> None:
        self.weights = weights.copy()
        self._rate = learning_rate
        self._mean, self._square, self._steps = np.zeros_like(weights), np.zeros_like(weights), 0

    def step(self, gradient: Floats) -> None:
        self._steps += 1
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += (1 - SMOOTHING) * (gradient**2 - self._square)
        rate = self._rate * (1 - SMOOTHING**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-8)


def descend(
    examples: Examples, weights: Floats, anchor: Anchor | None, recipe: Recipe, random: np.random.Generator
) -> Iterator[tuple[Floats, float]]:
    """After each epoch, the weights and the epoch's mean loss."""
    adam = Adam(weights, recipe.learning_rate)
    for _ in range(recipe.epochs):
        total = 0.0
        for rows in batches(random.permutation(len(examples)), recipe.batch_size):
            backward = examples.objective(adam.weights, rows, random)
            pull = anchor.penalty(adam.weights, recipe.strength)[1] if anchor else 0
            adam.step(backward.gradient() + pull)
            total += float(backward.losses.sum())
        yield adam.weights.copy(), total / len(examples)
