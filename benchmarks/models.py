"""The model bandit: cost and quality on SWE-bench, regret under drift, and APGR on MMLU.

Name some of swebench, drift and mmlu after the data folder to run only those.
"""

import itertools
import random
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from ruflo.api import Ruflo

from .texts import rows

TIERS = {"haiku": 0.04, "sonnet": 0.2, "opus": 1.0}
SUITED, UNSUITED = 0.9, 0.25
FRONTIER_VALUES = (1, 5, 15, 100)
SUBJECTS = "elementary_mathematics high_school_macro nutrition philosophy prehistory professional_accounting"


@contextmanager
def scratch(costs):
    with tempfile.TemporaryDirectory() as folder, Ruflo.open(folder) as r:
        r.set_models(costs)
        yield r


def work(r, task, luck, **options):
    """Route and report until the task is solved or given up, and return the models that were tried."""
    tried = []
    while len(tried) < options["attempts"]:
        made = r.route_model(task["text"], tried, seed=luck.getrandbits(32), **options)
        if made.model is None:
            break
        tried.append(made.model)
        result = task["outcomes"][made.model]
        r.model_outcome(made.id, outcome=bool(result["success"]), cost=result["cost"])
        if result["success"]:
            break
    return tried


def climb(task, ladder):
    """Whether the task is solved, and at what cost, by trying these models in turn."""
    cost = 0.0
    for model in ladder:
        cost += task["outcomes"][model]["cost"]
        if task["outcomes"][model]["success"]:
            return 1, cost
    return 0, cost


def ladders(models, attempts):
    return [ladder for size in range(1, attempts + 1) for ladder in itertools.permutations(models, size)]


def swebench(data, shuffles=5):
    tasks = rows(data / "models" / "swebench-verified.jsonl.gz")
    costs = dict(zip(tasks[0]["outcomes"], (0.035, 0.56, 0.72), strict=True))
    policies = {"two attempts, defaults": {"attempts": 2}, "one attempt, defaults": {"attempts": 1}}
    policies |= {f"one attempt, value {value}": {"attempts": 1, "value": value} for value in FRONTIER_VALUES}
    results = {name: [] for name in policies}
    for luck in map(random.Random, range(shuffles)):
        with ExitStack() as stack:  # Side by side, so that each task is embedded once.
            stores = {name: stack.enter_context(scratch(costs)) for name in policies}
            for task in luck.sample(tasks, len(tasks)):
                for name, r in stores.items():
                    results[name].append(climb(task, work(r, task, luck, **policies[name])))
    for ladder in ladders(costs, 2):
        results["fixed: " + ", then ".join(ladder)] = [climb(task, ladder) for task in tasks]
    print(f"SWE-bench Verified, {shuffles} shuffles. With two attempts, a failure is always noticed.")
    for name, climbs in results.items():
        solved, cost = np.mean(climbs, axis=0)
        print(f"  {solved:.1%} at ${cost:.3f}  {name}")


def streams(data):
    """By name, the texts of each kind of task."""
    banking, commits = (rows(data / "routing" / f"{name}.jsonl") for name in ("banking-20", "vite-commits"))
    questions, issues = (rows(data / "models" / f"{name}.jsonl.gz") for name in ("mmlu", "swebench-verified"))
    intents = [name for name, _ in Counter(row["agent"] for row in banking).most_common()]
    by_intent = [[row["text"] for row in banking if row["agent"] == name] for name in intents]
    return {
        "bug reports, commits and questions": [
            [row["text"] for row in kind[:500]] for kind in (issues, commits, banking)
        ],
        "6 MMLU subjects": [
            [q["text"] for q in questions if q["id"].startswith(name)] for name in SUBJECTS.split()
        ],
        "6 banking intents": by_intent[:6],
        "20 banking intents": by_intent,
    }


def regrets(kinds, attempts, luck):
    """The bandit's and the best fixed ladder's, a task. Each kind suits one model, and another from halfway."""
    texts = [(kind, text) for kind, some in enumerate(kinds) for text in some]
    luck.shuffle(texts)
    fixed, own, best = Counter(), 0.0, 0.0
    with scratch(TIERS) as r:
        value = r.models().value_multiple * max(TIERS.values())
        for index, (kind, text) in enumerate(texts):
            suited = list(TIERS)[(kind + 2 * index // len(texts)) % len(TIERS)]
            chances = {model: SUITED if model == suited else UNSUITED for model in TIERS}
            outcomes = {m: {"success": luck.random() < chances[m], "cost": TIERS[m]} for m in TIERS}
            gains = {model: chances[model] * value - TIERS[model] for model in TIERS}
            worths = {
                ladder: gains[ladder[0]]
                + sum((1 - chances[ladder[0]]) * gains[model] for model in ladder[1:])
                for ladder in ladders(TIERS, attempts)
            }
            fixed.update(worths)
            best += max(worths.values())
            own += sum(map(gains.get, work(r, {"text": text, "outcomes": outcomes}, luck, attempts=attempts)))
    return (best - own) / len(texts), (best - max(fixed.values())) / len(texts)


def drift(data, seeds=3):
    print(f"Regret a task, against an oracle that knows every chance; {seeds} seeds.")
    for (name, kinds), attempts in itertools.product(streams(data).items(), (2, 1)):
        own, fixed = np.mean([regrets(kinds, attempts, random.Random(seed)) for seed in range(seeds)], axis=0)
        print(
            f"  {name}, {sum(map(len, kinds))} tasks, up to {attempts} attempts: {own:.3f}, "
            f"which is {own / fixed:.2f} of the best fixed ladder's {fixed:.3f}"
        )


def mmlu(data, splits=3):
    tasks = rows(data / "models" / "mmlu.jsonl.gz")
    weak, strong = tasks[0]["outcomes"]
    for luck in map(random.Random, range(splits)):
        shuffled, half = luck.sample(tasks, len(tasks)), len(tasks) // 2
        with scratch({weak: 0.04, strong: 1.0}) as r:
            for task in shuffled[:half]:
                model = luck.choice((weak, strong))
                r.model_outcome(
                    task=task["text"], model=model, outcome=bool(task["outcomes"][model]["success"])
                )
            scores = [r.route_model(task["text"], attempts=1).scores for task in shuffled[half:]]
        gaps = np.array(
            [t["outcomes"][strong]["success"] - t["outcomes"][weak]["success"] for t in shuffled[half:]]
        )
        order = np.argsort([each[weak] - each[strong] for each in scores], kind="stable")
        print(f"MMLU: APGR {np.append(0, gaps[order].cumsum()).mean() / gaps.sum():.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (swebench, drift, mmlu)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
