"""Whole-process times of the prompt hook and of `ruflo route`, on a ledger of 100,000 events.

Run it from a plain install: an editable one adds its own import hook to every start. A second argument names
a project folder to fill once and use again.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ruflo.api import Ruflo
from ruflo.api.hosts.wiring import wire
from ruflo.api.memory.episodes import Episode

from .texts import real_texts

EVENTS = 100_000
BATCH = 500
RUNS = 101
RUFLO = str(Path(sys.executable).with_name("ruflo"))


def fill(project, tasks):
    """Checked turns that were delegated, so that each adds a pattern and a reward."""
    luck, files = random.Random(0), [f"module_{number}.py" for number in range(500)]
    for name in files:
        (project / name).touch()
    with Ruflo.open(project) as r:
        agents, supply = [agent.name for agent in r.agents()], iter(tasks)
        while r.position() < EVENTS:
            work = [{"agent": luck.choice(agents), "files": luck.sample(files, 2)} for _ in range(BATCH)]
            r.record_trajectories([Episode(next(supply), "success", commands=["pytest"], **w) for w in work])
        r.route(tasks[0])
        r.advise(tasks[0])
        print(f"{r.position():,} events, {r.stats().patterns:,} patterns", flush=True)


def timed(name, project, runs, **variables):
    """Each run is a command and its stdin. The pause stands for the person or agent between two calls."""
    wall_ms, answered, before = [], 0, resource.getrusage(resource.RUSAGE_CHILDREN)
    for command, given in runs:
        started = time.perf_counter()
        options = {"shell": isinstance(command, str), "env": os.environ | variables, "cwd": project}
        done = subprocess.run(command, input=given.encode(), capture_output=True, check=True, **options)
        wall_ms.append(1000 * (time.perf_counter() - started))
        answered += bool(done.stdout)
        time.sleep(0.02)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_ms = 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / len(wall_ms)
    print(
        f"{name}: median {statistics.median(wall_ms):.1f} ms, fastest {min(wall_ms):.1f}, "
        f"slowest {max(wall_ms):.1f}; its own CPU {cpu_ms:.1f}; printed in {answered} of {len(wall_ms)}",
        flush=True,
    )


def main(data, kept=None):
    tasks = [text[:200] for text in real_texts(Path(data))]
    # The resident leaves when its socket's folder does.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_RUNTIME_DIR"] = scratch
        (project := Path(kept or Path(scratch, "project")).resolve()).mkdir(exist_ok=True)
        fill(project, tasks)
        wire(project, ["claude"])
        hooks = json.loads((project / ".claude/settings.local.json").read_text())["hooks"]
        hook = hooks["UserPromptSubmit"][0]["hooks"][0]["command"]

        def prompts(command, texts):
            events = ({"prompt": text, "session_id": os.urandom(8).hex()} for text in texts)
            return [(command, json.dumps({"hook_event_name": "UserPromptSubmit", **e})) for e in events]

        def routes(texts):
            return [([RUFLO, "route", "task", "--", text], "") for text in texts]

        timed("bare interpreter", project, [([sys.executable, "-c", ""], "")] * RUNS)
        timed("route, in-process", project, routes(tasks[:3]), RUFLO_RESIDENT="0")
        timed("prompt hook, cold", project, prompts(hook, tasks[:1]))
        time.sleep(3)
        timed("prompt hook as wired, known tasks", project, prompts(hook, tasks[1 : RUNS + 1]))
        timed("prompt hook as wired, new tasks", project, prompts(hook, tasks[-RUNS:]))
        timed("ruflo hook, known tasks", project, prompts([RUFLO, "hook"], tasks[1000 : 1000 + RUNS]))
        timed("ruflo route", project, routes(tasks[2000 : 2000 + RUNS]))


if __name__ == "__main__":
    main(*sys.argv[1:])
