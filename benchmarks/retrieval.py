"""Search quality through the public API, with its defaults: nDCG@10, and silence on another set's queries.

python -m benchmarks.retrieval DATA
"""

import math
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from ruflo.api import Ruflo

from .texts import rows

SETS = ("scifact", "gitbugs")


def ndcg(ranked: list[str], relevant: list[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    return sum(g for g, key in zip(gains, ranked, strict=False) if key in relevant) / sum(
        gains[: len(relevant)]
    )


@contextmanager
def left_out(r, query):
    """A bug report is searched for among the others of its project, so its own copy is hidden meanwhile."""
    deleted = r.delete(query["id"], query["group"]) if "group" in query else None
    yield
    if deleted:
        r.undo(deleted.position)


def measure(r, own, foreign) -> dict[str, float]:
    ways = {
        "nDCG@10": {},
        "meaning alone": {"mode": "semantic", "threshold": 0},
        "words alone": {"mode": "keyword", "threshold": 0},
    }
    found = {name: [] for name in ways}
    for query in own:
        with left_out(r, query):
            for name, options in ways.items():
                found[name].append(
                    [hit.key for hit in r.search(query["text"], 10, query.get("group"), **options)]
                )
    return {
        **{
            name: mean(ndcg(keys, q["relevant"]) for keys, q in zip(found[name], own, strict=True))
            for name in ways
        },
        "own queries answered": mean(map(bool, found["nDCG@10"])),
        "foreign queries silent": mean(not r.search(query["text"]) for query in foreign),
    }


def main(data: str) -> None:
    folder = Path(data, "retrieval")
    queries = {name: rows(folder / name / "queries.jsonl") for name in SETS}
    for name, other in (SETS, SETS[::-1]):
        with tempfile.TemporaryDirectory() as project, Ruflo.open(project) as r:
            for row in rows(folder / name / "corpus.jsonl.gz"):
                r.store(row["id"], row["text"], row.get("group", "default"))
            figures = measure(r, queries[name], queries[other])
        print(f"{name}: " + ", ".join(f"{what} {value:.3f}" for what, value in figures.items()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
