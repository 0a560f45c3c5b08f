"""The parts of the neural benchmark that need no ledger."""

from functools import cache
from itertools import permutations

import numpy as np
from ruflo.api.neural.candidates import Settings
from ruflo.learners.embedder import load_embedder
from ruflo.learners.neural import adam, ewc, gate, lora
from ruflo.learners.neural.attention import TEMPERATURE, TILE_ROWS, attend
from ruflo.learners.vectors import unit

from .texts import rows

STREAMS = ("vite-commits", "banking-20")
TRAINED, EXPERTS, SEEDS = 1000, 20, 3
USUAL = Settings()


@cache
def stream(data, name):
    found = rows(data / "routing" / f"{name}.jsonl")
    _, labels = np.unique([row["agent"] for row in found], return_inverse=True)
    return np.array(load_embedder().embed_many([row["text"] for row in found])), labels


def adapter_set(vectors, labels, random):
    """The document that helps a task is the last task with its label."""
    documents = vectors[[np.flatnonzero(labels == label)[-1] for label in range(labels.max() + 1)]]
    helped = np.eye(len(documents), dtype=np.float32)[labels[:TRAINED]]
    pairs = lora.Pairs(vectors[:TRAINED], documents, helped, np.zeros_like(helped))
    return pairs, lambda weights: lora.adapt(weights, vectors) @ documents.T


def gate_set(vectors, labels, random):
    """Logged by a policy that is right half of the time, and otherwise picks at random."""
    right = labels[:TRAINED]
    chosen = np.where(random.random(TRAINED) < 0.5, right, random.integers(EXPERTS, size=TRAINED))
    logged = (0.5 * (chosen == right) + 0.5 / EXPERTS).astype(np.float32)
    choices = gate.Choices(
        vectors[:TRAINED], chosen, logged, np.where(chosen == right, 1, -1).astype(np.float32)
    )
    return choices, lambda weights: gate.probabilities(weights, vectors)


def one_then_another(network, streams, seed):
    """The change in held-out accuracy on each set from training on the second: without an anchor, then with."""
    random, recipe = (
        np.random.default_rng(seed),
        adam.Recipe(USUAL.epochs, network.LEARNING_RATE, USUAL.batch_size),
    )
    sets = [(adapter_set if network is lora else gate_set)(unit(v), labels, random) for v, labels in streams]

    def fit(examples, weights, anchor):
        return [*adam.descend(examples, weights, anchor, recipe, np.random.default_rng(seed))][-1][0]

    def accuracy(weights):
        hits = [
            scores(weights).argmax(1) == labels
            for (_, scores), (_, labels) in zip(sets, streams, strict=True)
        ]
        return np.array([each[TRAINED:].mean() for each in hits])

    start = lora.initial(random) if network is lora else gate.widened(gate.initial(random), EXPERTS)
    first = fit(sets[0][0], start, None)
    anchor = ewc.consolidate(None, first, ewc.increment(sets[0][0], first))
    return [accuracy(fit(sets[1][0], first, each)) - accuracy(first) for each in (None, anchor)]


def forgetting(data):
    for title, network in (("adapter", lora), ("gate", gate)):
        for names in permutations(STREAMS):
            streams = [stream(data, name) for name in names]
            free, held = np.mean([one_then_another(network, streams, seed) for seed in range(SEEDS)], axis=0)
            print(
                f"{title}, {' then '.join(names)}: forgets {-free[0]:.3f}, with EWC {-held[0]:.3f}; "
                f"gains {free[1]:.3f}, with EWC {held[1]:.3f} ({held[1] / free[1]:.0%})"
            )


def expert(data):
    """One expert of eight is rewarded, on a new task each time. The probability is a mean over unseen tasks."""
    tasks, reached = unit(stream(data, STREAMS[0])[0]), []
    for seed in range(20):
        random = np.random.default_rng(seed)
        learner = adam.Adam(gate.widened(gate.initial(random), 8), gate.LEARNING_RATE)
        for task in tasks[:200, None]:
            chances = gate.probabilities(learner.weights, task)[0]
            chosen = random.choice(8, 1, p=chances)
            choice = gate.Choices(task, chosen, chances[chosen], np.where(chosen == 3, 1.0, -1.0))
            learner.step(choice.objective(learner.weights, np.arange(1), random).gradient())
        reached.append(gate.probabilities(learner.weights, tasks[200:])[:, 3].mean())
    print(f"the rewarded expert, from 0.125: at least {min(reached):.4f} after 200 rewards, in 20 runs")


def attention(data):
    keys, errors = np.concatenate([stream(data, name)[0] for name in STREAMS]), []
    for query in keys[::200]:
        odds = np.exp(
            keys @ query.astype(float) / np.linalg.norm(keys, axis=1) / np.linalg.norm(query) / TEMPERATURE
        )
        found = attend(query, np.split(keys, range(TILE_ROWS, len(keys), TILE_ROWS)), len(keys))
        errors.append(np.abs(found.weights - odds[found.rows] / odds.sum()).max())
    print(f"tiled attention over {len(keys):,} patterns: within {max(errors):.1e} of the plain formula")
