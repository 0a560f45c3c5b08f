"""Routing quality: labelled streams beside Vowpal Wabbit, with exact and noisy rewards, and on day one."""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import vowpalwabbit
from ruflo.api import Ruflo
from ruflo.learners.embedder import load_embedder
from ruflo.learners.vectors import unit

from .texts import rows

# The chance of a success for a wrong agent, and for the right one.
REWARDS = {"exact": (0.0, 1.0), "noisy": (0.4, 0.85)}
# Vowpal Wabbit reads whichever input served it best on that stream.
STREAMS = {"vite-commits": "words", "banking-20": "embedding"}
VW_SETTINGS = "--cb_explore_adf -q sa --squarecb --gamma_scale 10 -l 4 --quiet"
UNTRAINED = Path(__file__).parent / "data" / "untrained-tasks.jsonl"


def calibration_error(confidences, happened):
    """The expected calibration error, over ten bins of equal width."""
    bins = np.minimum((np.array(confidences) * 10).astype(int), 9)
    return np.abs(np.bincount(bins, np.array(confidences) - happened)).sum() / len(bins)


def reward(right, chances, luck):
    return 1.0 if luck.random() < chances[right] else -1.0


def ruflo(texts, labels, chances, seed):
    """The share routed right, and how well confidence foretold success."""
    luck, right, confidences, successes = random.Random(seed), 0, [], []
    with tempfile.TemporaryDirectory() as folder, Ruflo.open(folder) as r:
        r.set_agents({f"agent-{label}": "" for label in sorted(set(labels))})
        for text, label in zip(texts, labels, strict=True):
            decision = r.route(text, seed=luck.getrandbits(32))
            hit = decision.agent == f"agent-{label}"
            earned = r.feedback(decision=decision.id, reward=reward(hit, chances, luck)).reward
            right += hit
            confidences.append(decision.confidence)
            successes.append(earned > 0)
    return right / len(texts), calibration_error(confidences, successes)


def vw_features(texts, kind):
    if kind == "words":
        return [" ".join("".join(c if c.isalnum() else " " for c in t.lower()).split()) for t in texts]
    vectors = unit(np.array(load_embedder().embed_many(texts)))
    return [" ".join(f"e{i}:{value:.4f}" for i, value in enumerate(vector)) for vector in vectors.tolist()]


def vowpal_wabbit(features, labels, chances, seed):
    luck, right, model = random.Random(seed), 0, vowpalwabbit.Workspace(VW_SETTINGS)
    actions = [f"|a agent{label}" for label in range(max(labels) + 1)]
    for shared, label in zip(features, labels, strict=True):
        lines = [f"shared |s {shared}", *actions]
        odds = model.predict(lines)
        (chosen,) = luck.choices(range(len(actions)), odds)
        right += chosen == label
        lines[chosen + 1] = f"0:{-reward(chosen == label, chances, luck)}:{odds[chosen]} {actions[chosen]}"
        model.learn(lines)
    model.finish()
    return right / len(labels)


def untrained():
    tasks = rows(UNTRAINED)
    with tempfile.TemporaryDirectory() as folder, Ruflo.open(folder) as r:
        decisions = [r.route(task["text"], explore=False) for task in tasks]
    right = [decision.agent == task["agent"] for decision, task in zip(decisions, tasks, strict=True)]
    error = calibration_error([decision.confidence for decision in decisions], right)
    print(
        f"untrained, {len(tasks)} model-labelled tasks: "
        f"{np.mean(right):.3f} right, calibration error {error:.3f}"
    )


def main(data, seeds=3):
    """Each figure is a mean over seeds, which vary exploration and the noise. The streams keep their order."""
    untrained()
    for name, kind in STREAMS.items():
        stream = rows(Path(data) / "routing" / f"{name}.jsonl")
        names = sorted({row["agent"] for row in stream})
        texts, labels = [row["text"] for row in stream], [names.index(row["agent"]) for row in stream]
        features = vw_features(texts, kind)
        for noise, chances in REWARDS.items():
            ours, errors = np.array([ruflo(texts, labels, chances, seed) for seed in range(int(seeds))]).T
            theirs = [vowpal_wabbit(features, labels, chances, seed) for seed in range(int(seeds))]
            print(
                f"{name}, {noise} rewards: ruflo {ours.mean():.3f} ({ours.min():.3f} to {ours.max():.3f}), "
                f"calibration error {errors.mean():.3f}; Vowpal Wabbit {np.mean(theirs):.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
