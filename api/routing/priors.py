"""The built-in agents, and the texts from which any roster's prior is trained."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ...learners.embedder import Embedder
from ...learners.routing import prior
from ...learners.routing.features import encode
from ...ledger.events.routing import Agent

MAX_TEXTS = 2000  # For all descriptions together, which bounds the time that training takes.
MAX_PHRASES = 24

_BREAK = re.compile(r"[.;:!?,]\s|\n|\\n|</?\w+>")


@cache
def _catalogue() -> dict[str, Any]:
    import yaml

    return yaml.load(Path(__file__).with_name("agents.yaml").read_bytes(), yaml.CBaseLoader)


def built_in() -> tuple[Agent, ...]:
    return tuple(
        Agent(name=name, description=known["description"], origin="built-in")
        for name, known in _catalogue()["agents"].items()
    )


@lru_cache(maxsize=4)
def train(embedder: Embedder, agents: tuple[Agent, ...]) -> bytes:
    texts = [_texts(agent, min(MAX_PHRASES, MAX_TEXTS // len(agents) - 1)) for agent in agents]
    if not any(texts):
        return b""
    groups = [*texts, _catalogue()["idle"], _catalogue()["topics"].split(", ")]
    flat = [text for group in groups for text in group]
    encoded = map(encode, flat, embedder.embed_many(flat))
    *typical, idle, topics = [[next(encoded) for _ in group] for group in groups]
    return prior.train(typical, idle, topics)


def _texts(agent: Agent, most_phrases: int) -> list[str]:
    """The description whole and phrase by phrase, and the examples of a built-in agent of that name."""
    texts = []
    if agent.description:
        phrases = [phrase.strip() for phrase in _BREAK.split(agent.description) if phrase.strip()]
        texts += [f"{agent.name}: {agent.description}", *(phrases[:most_phrases] if phrases[1:] else ())]
    if known := _catalogue()["agents"].get(agent.name):
        texts += [*known["examples"], *known["cues"].split(", ")]
    return texts
