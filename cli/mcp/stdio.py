"""The MCP server of one project, on stdin and stdout."""

import os
from functools import cache
from typing import Any

import anyio
import anyio.to_thread
from mcp.server.stdio import stdio_server

from ...api.store import Store
from ..tools import all_tools
from .server import build
from .toolbox import Tool


def serve(project: str | None, *, list_all: bool) -> None:
    @cache
    def store() -> Store:
        # Opened by the first call, so that a fault in it reaches the client as that call's error.
        return Store.open(project or os.environ.get("CLAUDE_PROJECT_DIR"), source="mcp")

    async def call(_: Any, tool: Tool, arguments: dict[str, Any]) -> Any:
        async with turn:
            if tool.slow:
                return await anyio.to_thread.run_sync(tool.call, store(), arguments)
            return tool.call(store(), arguments)

    async def run() -> None:
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    turn = anyio.Lock(fast_acquire=True)
    server = build(all_tools(), call, list_all=list_all)
    anyio.run(run)
    if store.cache_info().currsize:
        store().close()
