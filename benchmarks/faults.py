"""Kill real processes at random moments, or fill their disk: `python -m benchmarks.faults KILLS [FULL_DISKS]`.

A worker is forked, so that it starts at once. It does one kind of work in a loop, and reports on a pipe what
was acknowledged. Afterwards nothing acknowledged may be lost or doubled, and `verify` must pass.
"""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from ruflo.api import Ruflo, Unavailable
from ruflo.api.memory.episodes import Episode

FAULTS_A_STORE = 10
EXPORTS = 4
EXPORTED_TRAJECTORIES = 40


def append(r, name, scratch):
    yield f"wrote {r.feedback(task=f'task {name}', agent='coder', reward=1).id}"
    yield f"wrote {r.store(f'key {name}', f'value {name}').id}"


def catch_up(r, name, scratch):
    shutil.rmtree(r.folder / "projections", ignore_errors=True)
    r.stats()
    r.search_patterns("fix the parser")
    yield f"wrote {r.route(f'task {name}').id}"


def rebuild(r, name, scratch):
    r.rebuild()
    yield "rebuilt all"


def erase(r, name, scratch):
    marker = f"quetzal{name}x"
    decision = r.route(marker)
    r.feedback(decision=decision.id, reward=1)
    r.store(marker, marker)
    r.search(marker)
    yield f"erasing {marker}"
    r.erase(matching=marker)
    yield f"erased {marker}"


def import_(r, name, scratch):
    number = random.Random(name).randrange(EXPORTS)
    r.import_ledger(scratch / f"export-{number}.jsonl")
    yield f"imported {number}"


WORK = [append, catch_up, rebuild, erase, import_]


def suffer(project, work, name, kill_after_s, room_bytes):
    """Run the work in a child until the fault ends it, and return what it acknowledged."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            if room_bytes is not None:
                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
                resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes))
            with Ruflo.open(project) as r:
                for number in count() if room_bytes is None else range(30):
                    for line in work(r, f"{name}n{number}", project.parent):
                        os.write(writing, f"{line}\n".encode())
        except Unavailable:
            os._exit(3 if room_bytes is None else 0)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(3)
        os._exit(0)
    os.close(writing)
    if kill_after_s is not None:
        time.sleep(kill_after_s)
        os.kill(child, signal.SIGKILL)
    with open(reading) as pipe:
        lines = [tuple(line.split()) for line in pipe]
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code == (0 if kill_after_s is None else -signal.SIGKILL), f"the worker ended with {code}"
    return lines


def check(project, acknowledged):
    with Ruflo.open(project) as r:
        assert r.verify().problems == []
        events = r.events(100_000)
        ids = {event.id for event in events}
        summaries = Counter(
            e.summary for e in events if e.type in ("route.rewarded", "memory.stored") and e.summary
        )
        assert max(summaries.values(), default=1) == 1, "an event was doubled"
        imported = Counter(event.source for event in events if event.source.startswith("export"))
        assert set(imported.values()) <= {3 * EXPORTED_TRAJECTORIES}, "an import was applied in part"
        for verb, what in acknowledged:
            assert verb != "wrote" or what in ids, "an acknowledged event was lost"
            assert verb != "imported" or f"export-{what}" in imported, "an acknowledged import was lost"
        # Once an erasure is recorded, acknowledged or not, the next call must finish it.
        for verb, marker in acknowledged[-4:]:
            recorded = verb == "erasing" and not any(marker in event.summary for event in events)
            if verb == "erased" or recorded:
                found = subprocess.run(["grep", "-rla", marker, project], capture_output=True, check=False)
                assert not found.stdout, f"erased text is in {found.stdout}"


def write_exports(scratch):
    for number in range(EXPORTS):
        (folder := scratch / f"source-{number}").mkdir()
        with Ruflo.open(folder, source=f"export-{number}") as r:
            r.record_trajectories(
                [Episode(f"fix parser {n}", "success") for n in range(EXPORTED_TRAJECTORIES)]
            )
            r.export_ledger(scratch / f"export-{number}.jsonl")
            r.route("load all that a worker needs, before it is forked")


def main(kills, full_disks=0):
    luck, done, acknowledgements = random.Random(0), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        write_exports(scratch := Path(folder))
        project, acknowledged = scratch / "project", []
        for number in range(kills + full_disks):
            if number % FAULTS_A_STORE == 0:
                shutil.rmtree(project, ignore_errors=True)
                project.mkdir()
                acknowledged = []
            work, killed = luck.choice(WORK), number < kills
            fault = (luck.uniform(0, 0.15), None) if killed else (None, int(2 ** luck.uniform(10, 20)))
            acknowledged += (lines := suffer(project, work, number, *fault))
            check(project, acknowledged)
            done[f"{'kills' if killed else 'full disks'} in {work.__name__.strip('_')}"] += 1
            acknowledgements += len(lines)
    print(*(f"{total} {what}" for what, total in sorted(done.items())), sep="\n")
    print(
        f"{acknowledgements:,} acknowledgements; none lost or doubled, and `verify` passed after each fault"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
