"""The built-in agents, and the prior of any roster.

After a change to agents.yaml, `python -m ruflo.api.routing.priors` trains agents.bin again.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...learners.embedder import Embedder, load_embedder
from ...learners.routing import prior
from ...learners.routing.features import encode
from ...ledger.events.routing import Agent

CATALOGUE = Path(__file__).with_name("agents.yaml")
TRAINED = CATALOGUE.with_suffix(".bin")  # Training takes a second, which every new store would wait for.

MAX_TEXTS = 2000  # For all descriptions together, which bounds the time that embedding them takes.
MAX_PHRASES = 12

_BREAK = re.compile(r"[.;:!?,]\s|\n|\\n|</?\w+>")


@cache
def _catalogue() -> dict[str, Any]:
    import yaml

    return yaml.load(CATALOGUE.read_bytes(), yaml.CBaseLoader)


def built_in() -> tuple[Agent, ...]:
    return tuple(
        Agent(name=name, description=known["description"], origin="built-in")
        for name, known in _catalogue()["agents"].items()
    )


def prior_of(embedder: Embedder, agents: Sequence[Agent]) -> bytes:
    """A built-in name has its examples, and any other description counts too."""
    known = {agent.name: column for column, agent in enumerate(built_in())}
    columns = [known.get(agent.name) for agent in agents]
    phrases = min(MAX_PHRASES, MAX_TEXTS // len(agents) - 1)
    texts = [_texts(agent, phrases) if agent.origin != "built-in" else [] for agent in agents]
    if not any(texts) and all(column is None for column in columns):
        return b""
    vectors = iter(embedder.embed_many([text for group in texts for text in group]))
    descriptions = [[next(vectors) for _ in group] for group in texts]
    return prior.compose(prior.Trained.unpack(TRAINED.read_bytes()), columns, descriptions).pack()


def train_built_in(embedder: Embedder) -> prior.Trained:
    def encoded(texts: list[str]) -> list[bytes]:
        return list(map(encode, texts, embedder.embed_many(texts)))

    catalogue = _catalogue()
    examples = [
        encoded([f"{name}: {agent['description']}", *agent["examples"], *agent["cues"].split(", ")])
        for name, agent in catalogue["agents"].items()
    ]
    return prior.train(examples, encoded(catalogue["idle"]), encoded(catalogue["topics"].split(", ")))


def _texts(agent: Agent, most_phrases: int) -> list[str]:
    """The description whole, and phrase by phrase if it has several."""
    phrases = [phrase.strip() for phrase in _BREAK.split(agent.description) if phrase.strip()]
    whole = [f"{agent.name}: {agent.description}"] if phrases else []
    return whole + (phrases[:most_phrases] if phrases[1:] else [])


if __name__ == "__main__":
    TRAINED.write_bytes(train_built_in(load_embedder()).pack())
