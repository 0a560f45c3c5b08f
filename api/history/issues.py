"""Closed GitHub issues."""

import shutil
import subprocess
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

MAX_ISSUES = 5_000
TIMEOUT_S = 120

_NOT_LOGGED_IN = 4


class IssuesUnavailable(Exception):
    """There is no `gh`, or it could not list the issues."""


class Issue(BaseModel, frozen=True):
    number: int
    title: str
    closed_at: datetime | None = Field(None, alias="closedAt")
    state_reason: str | None = Field(None, alias="stateReason")

    @property
    def completed(self) -> bool:
        """An issue closed as not planned, or as a duplicate, was not solved."""
        return self.state_reason == "COMPLETED"


def read_issues(repository: Path) -> list[Issue]:
    """The newest issues that are closed, oldest first. An open one has no outcome yet."""
    if not (gh := shutil.which("gh")):
        raise IssuesUnavailable("gh is not installed")
    fields = "number,title,closedAt,stateReason"
    command = [gh, "issue", "list", "--state", "closed", "--limit", str(MAX_ISSUES), "--json", fields]
    try:
        done = subprocess.run(command, cwd=repository, input=b"", capture_output=True, timeout=TIMEOUT_S)
    except subprocess.TimeoutExpired as error:
        raise IssuesUnavailable(f"gh did not answer in {TIMEOUT_S} s") from error
    if done.returncode == _NOT_LOGGED_IN:
        raise IssuesUnavailable("gh is not logged in (run `gh auth login`)")
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise IssuesUnavailable(f"gh said: {reason}")
    try:
        issues = TypeAdapter(list[Issue]).validate_json(done.stdout)
    except ValidationError as error:
        raise IssuesUnavailable("gh did not print a list of issues") from error
    return sorted((issue for issue in issues if issue.closed_at), key=lambda issue: issue.number)
