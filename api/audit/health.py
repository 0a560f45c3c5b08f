"""Probes of the store and the machine. Each measures; none estimates."""

import os
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable

from ... import projections
from ...ledger import chain
from ...ledger.errors import RufloError
from ...ledger.records import FORMAT
from ..faults import translated
from ..results import Result
from ..store import Store
from ..use_case import use_case

CHECKED_EVENTS = 1000


class Probe(Result):
    name: str = ""
    ok: bool = True
    detail: str
    values: dict[str, float] = {}


class Health(Result):
    ok: bool
    probes: list[Probe]


def _store(store: Store) -> Probe:
    size = sum(path.stat().st_size for path in store.folder.rglob("*") if path.is_file())
    return Probe(
        detail=f"{store.log.backend.name}, format {FORMAT}, {size / 1e6:.1f} MB here", values={"bytes": size}
    )


def _lock(store: Store) -> Probe:
    started = time.perf_counter()
    with store.log.backend.transaction():
        waited_ms = 1000 * (time.perf_counter() - started)
    return Probe(detail=f"took the write lock in {waited_ms:.2f} ms", values={"wait_ms": waited_ms})


def _chain(store: Store) -> Probe:
    head = store.log.head().position
    deque(chain.sealed(store.log, max(0, head - CHECKED_EVENTS)), maxlen=0)
    checked = "all are" if head <= CHECKED_EVENTS else f"the last {CHECKED_EVENTS:,} are"
    return Probe(
        detail=f"{head:,} events; {checked} intact" if head else "no events yet", values={"position": head}
    )


def _projections(store: Store) -> Probe:
    store.runner.discard_damaged()
    lags = {name: store.runner.follower(projections.named(name)).lag() for name in projections.names()}
    behind = ", ".join(f"{name} by {lag:,}" for name, lag in lags.items() if lag)
    detail = (
        f"sound; behind until next read: {behind}" if behind else f"{', '.join(lags)}: sound and up to date"
    )
    return Probe(detail=detail, values=dict(lags))


def _model(store: Store) -> Probe:
    embedder = store.embedder
    embed_ms = _median_ms(lambda: embedder.embed(f"check that the model answers at {time.time_ns() % 10**6}"))
    return Probe(detail=f"{embedder.identity}, {embed_ms:.1f} ms a short text", values={"embed_ms": embed_ms})


def _disk(store: Store) -> Probe:
    with tempfile.TemporaryFile(dir=store.folder, buffering=0) as file:
        sync_ms = _median_ms(lambda: (file.write(bytes(4096)), os.fsync(file.fileno())))
    return Probe(detail=f"{sync_ms:.2f} ms a durable write", values={"sync_ms": sync_ms})


def _hooks(store: Store) -> Probe:
    from ..hosts.notes import hooks_probe

    return Probe(**hooks_probe(store.folder))


def _median_ms(action: Callable[[], object]) -> float:
    times_ms = []
    for _ in range(5):
        started = time.perf_counter()
        action()
        times_ms.append(1000 * (time.perf_counter() - started))
    return statistics.median(times_ms)


PROBES = {
    "store": _store,
    "lock": _lock,
    "chain": _chain,
    "projections": _projections,
    "model": _model,
    "disk": _disk,
    "hooks": _hooks,
}


@use_case
def doctor(store: Store, only: Iterable[str] = PROBES) -> Health:
    """Run the probes. One that fails says why, and the others still run."""
    probes = []
    for name in only:
        try:
            with translated(store.folder):
                probes.append(PROBES[name](store).model_copy(update={"name": name}))
        except RufloError as error:
            probes.append(Probe(name=name, ok=False, detail=str(error)))
    return Health(ok=all(probe.ok for probe in probes), probes=probes)
