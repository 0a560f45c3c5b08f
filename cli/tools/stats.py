"""The views of the statistics."""

from ...api.audit import figures
from ...api.store import Store
from ..mcp.toolbox import tool


@tool("hooks_intelligence_stats", writes=False, listed=True)
def hooks_intelligence_stats(store: Store, detailed: bool = False) -> figures.Stats:
    """Count what has been decided and learned."""
    return figures.stats(store)
