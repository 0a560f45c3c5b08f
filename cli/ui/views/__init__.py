"""The views, by their names in the address."""

from . import decisions, event, facts, health, learning, models, patterns, routing, timeline

VIEWS = {
    "timeline": timeline.VIEW,
    "decision": decisions.VIEW,
    "learning": learning.VIEW,
    "routing": routing.VIEW,
    "models": models.VIEW,
    "patterns": patterns.LIST,
    "facts": facts.LIST,
    "health": health.VIEW,
    "event": event.VIEW,
    "pattern": patterns.ONE,
    "fact": facts.ONE,
}
TABS = [name for name, view in VIEWS.items() if not view.under]
