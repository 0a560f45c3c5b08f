"""How often `evaluate`'s 95% intervals cover the truth, on routing streams whose labels tell what it is."""

import itertools
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from ruflo.api import Ruflo

from .texts import rows

# The chance of a success for a wrong agent, and for the right one.
REWARDS = {"exact": (0.0, 1.0), "noisy": (0.4, 0.85)}
EXPLORATIONS = (0.01, 0.2)
TASKS = 500
POISON = 0.15


def run(stream, chances, exploration, luck):
    """Yield (kind of policy, comparison, truth). A twin that is spared a bad script gives a replay's truth."""
    agents = sorted({row["agent"] for row in stream})
    start = luck.randrange(len(stream) - TASKS)
    labels, twin_right = [row["agent"] for row in stream[start : start + TASKS]], []
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory() as other,
        Ruflo.open(folder) as r,
        Ruflo.open(other) as twin,
    ):
        for store in (r, twin):
            store.set_agents(dict.fromkeys(agents, ""))
            store.configure_router(exploration=exploration)
        for row in stream[start : start + TASKS]:
            made = r.route(row["text"], seed=luck.getrandbits(32))
            twin_right.append(twin.route(row["text"], seed=luck.getrandbits(32)).agent == row["agent"])
            reward = 1.0 if luck.random() < chances[made.agent == row["agent"]] else -1.0
            r.feedback(made.id, reward=reward)
            twin.feedback(task=row["text"], agent=made.agent, reward=reward)
            if luck.random() < POISON:
                with r.acting(source="script"):
                    r.feedback(task=row["text"], agent=row["agent"], reward=-1.0)

        def truth(share_right):
            return 2 * float(np.interp(share_right, (0, 1), chances)) - 1

        found = r.evaluate(without_source="script")
        yield "untrained", found.routes.untrained, truth(1 / len(agents))
        yield "without a source", found.other_routers[0], truth(np.mean(twin_right))
        for agent in luck.sample(agents, 5):
            yield "fixed agent", r.evaluate(agent=agent).other_routers[0], truth(labels.count(agent) / TASKS)


def main(data, seeds=5):
    results = defaultdict(list)
    for name, noise, exploration in itertools.product(("vite-commits", "banking-20"), REWARDS, EXPLORATIONS):
        stream = rows(Path(data) / "routing" / f"{name}.jsonl")
        # Nameless agents, so that the untrained router is known to choose evenly.
        labels = sorted({row["agent"] for row in stream})
        stream = [row | {"agent": f"agent-{labels.index(row['agent'])}"} for row in stream]
        for seed in range(seeds):
            for kind, comparison, truth in run(
                stream, REWARDS[noise], exploration, random.Random(f"{noise} {seed}")
            ):
                results[f"exploration {exploration}", kind].append((comparison, truth))
    print(f"{4 * seeds} runs of {TASKS} tasks a line: coverage, mean width (of 2) and mean error")
    for key, found in sorted(results.items()):
        parts = []
        for method in ("doubly_robust", "self_normalised"):
            pairs = [(estimate, truth) for c, truth in found if (estimate := getattr(c, method))]
            covered, width, error = np.mean(
                [(e.low <= truth <= e.high, e.high - e.low, abs(e.value - truth)) for e, truth in pairs],
                axis=0,
            )
            parts.append(f"{method} {covered:.0%}, {width:.2f}, {error:.2f}")
        decided = np.mean([c.verdict != "too little data" for c, _ in found])
        print(f"  {', '.join(key)}: {'; '.join(parts)}; a verdict in {decided:.0%}")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
