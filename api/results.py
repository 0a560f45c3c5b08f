"""What use cases return."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """A typed answer. Its field names are also those of `--json`."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Receipt(Result):
    """The answer to a write, which is durable by now."""

    id: str
    position: int
    redacted: list[str] = []
    """The kinds of secret that were removed before anything was written."""


def moment(time_ms: int) -> datetime:
    return datetime.fromtimestamp(time_ms / 1000, UTC)
