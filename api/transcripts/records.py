"""What a transcript is read into."""

from dataclasses import dataclass
from datetime import datetime

from ..checks.judge import Check, Evidence, Outcome


@dataclass(frozen=True)
class Edit:
    call: str
    file: str


@dataclass(frozen=True)
class Run:
    call: str
    check: Check


Step = Edit | Run


@dataclass(frozen=True)
class Verdict:
    """How a piece of work ended, and the check and evidence that decided."""

    outcome: Outcome = "unknown"
    quality: float | None = None
    evidence: Evidence = "none"
    command: str = ""
    error: str = ""


@dataclass(frozen=True)
class Episode:
    """A check failed with `error`, `files` were edited, and it passed."""

    id: str
    files: tuple[str, ...]
    error: str
    verdict: Verdict


@dataclass(frozen=True)
class Turn:
    """The work between a prompt and the agent's stop. With an `agent`, it is a subagent's whole run."""

    id: str
    session: str
    time: datetime | None
    task: str
    steps: tuple[Step, ...]
    verdict: Verdict
    episodes: tuple[Episode, ...] = ()
    agent: str | None = None
    model: str | None = None
