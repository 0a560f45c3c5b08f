"""runner_output.json holds what real runners printed on a tiny project, less colours and stack frames."""

import json
import subprocess
from pathlib import Path

import pytest
from ruflo.api.checks.judge import judge
from ruflo.api.checks.shell import pipelines

RUNS = json.loads(Path(__file__).with_name("runner_output.json").read_text("utf-8"))
GENEROUS = ["tail -30", "head -200", "tee /dev/null | cat"]
HARSH = [
    *(f"{program} -{count}" for program in ("head", "tail") for count in (1, 3, 5, 20)),
    "tail -n +2",
    "head -c 200",
    "grep -E 'passed|failed'",
    "grep -iE 'fail|error'",
    "grep passing",
    "grep 'test result'",
    "grep -v warning",
]


def read(run, through=None):
    command, output, code = run["command"], "\n".join(run["lines"]), run["code"]
    if through:
        done = subprocess.run(through, shell=True, input=output.encode(), capture_output=True)
        command, output, code = (
            f"{command} 2>&1 | {through}",
            done.stdout.decode(errors="replace"),
            done.returncode,
        )
    (check,) = judge(pipelines(command), output.strip(), code)
    return check


def run_of(command, outcome):
    return next(run for run in RUNS if (run["command"], run["outcome"]) == (command, outcome))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['command']}: {run['outcome']}")
def test_a_filter_may_hide_an_outcome_but_never_turns_it_round(run):
    assert {read(run, through).outcome for through in (None, *GENEROUS)} == {run["outcome"]}
    opposite = "success" if run["outcome"] == "failure" else "failure"
    assert [through for through in HARSH if read(run, through).outcome == opposite] == []


@pytest.mark.parametrize(
    ("command", "through", "outcome"),
    [
        ("cargo test", "tail -3", "success"),
        ("cargo test", "grep 'test result'", "success"),
        ("pytest -qq", "tail -3", "success"),
        ("pytest -qq", "head -3", "failure"),
        ("ruff check .", "tail -1", "failure"),
        ("node --test", "grep -E '^(ok|not ok)'", "failure"),
        ("node --test --test-reporter=spec", "tail -5", "failure"),
        ("mvn -o test", "tail -5", "failure"),
    ],
)
def test_what_a_short_filter_leaves_is_read(command, through, outcome):
    assert read(run_of(command, outcome), through).outcome == outcome


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("pytest", "AssertionError: -1 != 3"),
        ("cargo test", "panicked at tests/cart.rs"),
        ("jest", "adds"),
        ("mvn -o test", "expected: <3> but was: <-1>"),
    ],
)
def test_a_failure_is_named_by_its_cause(command, error):
    assert error in read(run_of(command, "failure")).error
