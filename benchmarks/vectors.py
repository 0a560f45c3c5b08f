"""Memory, recall and speed of each vector method, on real texts.

python -m benchmarks.vectors DATA [--size 100000] [--cache vectors.npy]
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from ruflo.learners.embedder import load_embedder
from ruflo.learners.search.column import best
from ruflo.learners.search.exact import ExactScan
from ruflo.learners.search.hnsw import Graph
from ruflo.learners.search.index import CANDIDATES
from ruflo.learners.search.int8 import Int8Scan
from ruflo.learners.search.rabitq import BitScan

from .texts import real_texts

QUERIES = 300


def embedded(data: Path, count: int, cache: Path | None) -> np.ndarray:
    if cache and cache.exists() and len(vectors := np.load(cache)) >= count:
        return vectors[:count]
    vectors = np.stack(load_embedder().embed_many(real_texts(data)[:count]))
    if cache:
        np.save(cache, vectors)
    return vectors


def megabytes(scan, size: int) -> float:
    """What the method holds. All but int8 hold this beside the int8 vectors, which score their proposals."""
    match scan:
        case BitScan():
            arrays = scan.dump(np.ones(size, bool)).values()
        case Graph():
            arrays = scan.dump().values()
        case _:
            arrays = [scan.vectors.values, scan.norms.values]
    return sum(array.nbytes for array in arrays) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--cache", type=Path, help="keep the embeddings here between runs")
    options = parser.parse_args()
    vectors = embedded(options.data, options.size + QUERIES, options.cache)
    queries, vectors = vectors[:QUERIES], vectors[QUERIES:]
    stored, allowed, truth = Int8Scan(), np.ones(len(vectors), bool), []
    stored.add(vectors)

    print(
        f"{len(vectors):,} vectors\n| Method | MB | Build, s | Search, ms | Recall@10 |\n|---|--:|--:|--:|--:|"
    )
    for kind in (ExactScan, Int8Scan, BitScan, Graph):
        scan, started = kind(), time.perf_counter()
        scan.add(vectors)
        build_s, times, found = time.perf_counter() - started, [], []
        for query in queries:
            started = time.perf_counter()
            slots = scan.propose(query, allowed, CANDIDATES)
            found.append(set(slots[best(stored.cosines(query, slots), 10)]))
            times.append(time.perf_counter() - started)
        truth = truth or found
        recall = statistics.mean(len(a & b) / len(b) for a, b in zip(found, truth, strict=True))
        size, median_ms = megabytes(scan, len(vectors)), 1000 * statistics.median(times)
        print(f"| {scan.name} | {size:.1f} | {build_s:.1f} | {median_ms:.2f} | {recall:.3f} |", flush=True)


if __name__ == "__main__":
    main()
