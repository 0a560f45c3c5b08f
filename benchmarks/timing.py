"""Timing calls and processes, and printing the results as Markdown."""

import statistics
import subprocess
import time
from pathlib import Path


def once_ms(call):
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def median_ms(call, runs):
    """The first call only warms up."""
    call()
    return statistics.median(once_ms(call) for _ in range(runs))


def run(command, project, environment, stdin=""):
    options = {"cwd": project, "env": environment, "shell": isinstance(command, str), "timeout": 120}
    subprocess.run(command, input=stdin.encode(), capture_output=True, check=True, **options)


def peak_mb(pid="self"):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1000


def print_table(columns, rows):
    def cell(value):
        return value if isinstance(value, str) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    for row in (columns, ["---"] * len(columns), *rows):
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)
    print()
