"""The built-in agents, and the prior of any roster."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...learners.embedder import Embedder
from ...learners.routing import prior
from ...ledger.events.routing import Agent

CATALOGUE = Path(__file__).with_name("agents.yaml")
TRAINED = CATALOGUE.with_suffix(".bin")  # Training takes a second, which every new store would wait for.

MAX_TEXTS = 2000  # For all descriptions together, which bounds the time that embedding them takes.
MAX_PHRASES = 12

_LABEL = re.compile(r"\d+|\b[a-z]$")
_BREAK = re.compile(r"[.;:!?,]\s|\n|\\n|</?\w+>")


@cache
def catalogue() -> dict[str, Any]:
    import yaml

    return yaml.load(CATALOGUE.read_bytes(), yaml.CBaseLoader)


def built_in() -> tuple[Agent, ...]:
    return tuple(
        Agent(name=name, description=known["description"], origin="built-in")
        for name, known in catalogue()["agents"].items()
    )


def prior_of(embedder: Embedder, agents: Sequence[Agent]) -> bytes:
    """A built-in name has its examples, and any other description counts too."""
    known = {agent.name: column for column, agent in enumerate(built_in())}
    columns = [known.get(agent.name) for agent in agents]
    phrases = min(MAX_PHRASES, MAX_TEXTS // len(agents) - 1)
    telling = _tell_apart(agents)
    texts = [_texts(agent, phrases) if telling and agent.origin != "built-in" else [] for agent in agents]
    if not any(texts) and all(column is None for column in columns):
        return b""
    vectors = iter(embedder.embed_many([text for group in texts for text in group]))
    descriptions = [[next(vectors) for _ in group] for group in texts]
    return prior.compose(prior.Trained.unpack(TRAINED.read_bytes()), columns, descriptions).pack()


def _tell_apart(agents: Sequence[Agent]) -> bool:
    """Not if all are described alike, as "Agent 1" and "Agent 2" are: a prior from that is mere noise."""
    return len(agents) == 1 or len({_LABEL.sub("", agent.description.casefold()) for agent in agents}) > 1


def _texts(agent: Agent, most_phrases: int) -> list[str]:
    """The description whole, and phrase by phrase if it has several."""
    phrases = [phrase.strip() for phrase in _BREAK.split(agent.description) if phrase.strip()]
    whole = [f"{agent.name}: {agent.description}"] if phrases else []
    return whole + (phrases[:most_phrases] if phrases[1:] else [])
