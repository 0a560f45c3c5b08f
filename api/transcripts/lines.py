"""Streams a transcript's lines. The format is the host's own, so anything unexpected is passed over."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

MAX_LINE_BYTES = 64 << 20

Json = dict[str, Any]


@dataclass
class Tail:
    """A file that grows, and how far it has been read."""

    path: Path
    offset: int = 0
    _last: bytes = b""

    def intact(self) -> bool:
        """Whether the file still has the last bytes that were read, in their place."""
        with self.path.open("rb") as file:
            file.seek(self.offset - len(self._last))
            return file.read(len(self._last)) == self._last

    def new_lines(self) -> Iterator[Json]:
        """The objects after those already read. A half-written last line waits for the next call."""
        with self.path.open("rb") as file:
            file.seek(self.offset)
            while raw := file.readline(MAX_LINE_BYTES):
                line = _parse(raw)
                if not line and not raw.endswith(b"\n") and len(raw) < MAX_LINE_BYTES:
                    return
                self.offset, self._last = self.offset + len(raw), raw[-4096:]
                if line:
                    yield line


def _parse(raw: bytes) -> Json:
    try:
        return mapping(json.loads(raw.decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return {}


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def text(value: object) -> str:
    """A string, or the text blocks of a list. The host cuts output in the middle of surrogate pairs."""
    if isinstance(value, list):
        value = "\n".join(part for block in value if isinstance(part := mapping(block).get("text"), str))
    return value.encode(errors="replace").decode().replace("\0", "") if isinstance(value, str) else ""


def blocks(line: Json, kind: str) -> list[Json]:
    """The blocks of one type in a line's message."""
    content = mapping(line.get("message")).get("content")
    return (
        [block for block in content if mapping(block).get("type") == kind]
        if isinstance(content, list)
        else []
    )


def time_of(line: Json) -> datetime | None:
    try:
        time = datetime.fromisoformat(text(line.get("timestamp")))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
