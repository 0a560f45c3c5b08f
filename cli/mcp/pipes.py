"""Stdin and stdout on the event loop. The SDK's own make three hops to a thread for each call."""

import os
import select
import stat
from collections.abc import AsyncIterator
from typing import Any

import anyio


class _Lines:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    async def __aiter__(self) -> AsyncIterator[str]:
        pending = bytearray()
        while True:
            await anyio.wait_readable(self._descriptor)
            pending += (piece := os.read(self._descriptor, 2**16))
            if b"\n" in piece or not piece:
                *lines, pending = pending.split(b"\n") if piece else (pending, pending)
                for line in filter(None, lines):
                    yield line.decode(errors="replace")
            if not piece:
                return


class _Writer:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    async def write(self, text: str) -> None:
        rest = memoryview(text.encode())
        while rest:  # A pipe that is ready takes PIPE_BUF bytes without blocking the loop.
            if not select.select([], [self._descriptor], [], 0)[1]:
                await anyio.wait_writable(self._descriptor)
            rest = rest[os.write(self._descriptor, rest[: select.PIPE_BUF]) :]

    async def flush(self) -> None:
        """Nothing is buffered."""


def pipes() -> tuple[Any, ...]:
    """The arguments for `stdio_server`; none where the streams cannot be waited on, as on Windows."""
    modes = [os.fstat(descriptor).st_mode for descriptor in (0, 1)]
    if os.name != "posix" or not all(stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) for mode in modes):
        return ()
    requests, replies = os.dup(0), os.dup(1)
    # As the SDK does: a child process must not read a request, and a stray print must miss the wire.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return _Lines(requests), _Writer(replies)
