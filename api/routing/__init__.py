"""Choosing an agent for a task, and learning from how it went."""

from ..store import Store
from . import deciding, explaining, learning, roster, settings, table

__all__ = ["Methods", "explaining"]


class Methods(Store):
    route = deciding.route
    feedback = learning.feedback
    teach = learning.teach
    agents = roster.agents
    set_agents = roster.set_agents
    router_settings = settings.router_settings
    configure_router = settings.configure_router
    q_table = table.q_table
    route_stats = table.route_stats
