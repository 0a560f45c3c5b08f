"""Conventional Commits types as lessons for the router."""

from collections import Counter
from collections.abc import Sequence

from ...ledger import links
from ...ledger.records import Draft, derive_id
from ..history.subjects import Commit
from ..routing.learning import observed
from ..routing.roster import agents
from ..store import Store
from ..use_case import use_case
from .commits import SOURCE, id_of, time_ms

AGENTS = {
    "feat": "coder",
    "refactor": "coder",
    "fix": "debugger",
    "test": "tester",
    "docs": "documenter",
    "perf": "optimizer",
    "ci": "devops",
    "build": "devops",
}
LATEST_AN_AGENT = 60
REWARD = 1.0
WEIGHT = 0.1


@use_case
def teach_router(store: Store, commits: Sequence[Commit]) -> int:
    """Reward each agent on the roster for its latest commits, and return how many were new.

    History shows only successes, and never a review or a design. So every agent gets the same few, light
    lessons, which tilt the router towards this project's words without drowning those that get none.
    """
    roster, counts, chosen = {member.name for member in agents(store)}, Counter[str](), {}
    for commit in reversed(commits):
        agent = AGENTS.get(commit.type or "", "")
        if agent in roster and not commit.routine and counts[agent] < LATEST_AN_AGENT:
            counts[agent] += 1
            chosen[derive_id(id_of(commit), "verdict")] = commit, agent
    verdicts, taught = store.log.find(chosen), store.log.find(derive_id(id, "router") for id in chosen)
    gone = links.withdrawn(store.log, verdicts.values(), store.position())
    due = [
        id for id in reversed(chosen) if verdicts[id] not in gone and derive_id(id, "router") not in taught
    ]
    tasks = [store.text(chosen[id][0].summary or chosen[id][0].task, "task") for id in due]
    drafts = []
    for id, task, vector in zip(due, tasks, store.embedder.embed_many(tasks), strict=True):
        commit, agent = chosen[id]
        lesson = observed(store, task, agent, REWARD, weight=WEIGHT, parents=[id], vector=vector)
        drafts.append(Draft(lesson, derive_id(id, "router"), time_ms(commit), SOURCE))
    return len(store.append(*drafts)) if drafts else 0
