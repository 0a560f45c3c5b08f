"""Facts, patterns, and the trajectories that patterns come from."""

from ..store import Store
from . import (
    episodes,
    explaining,
    facts,
    lessons,
    patterns,
    recall,
    signals,
    tasks,
    trails,
    trajectories,
    upkeep,
)

__all__ = ["Methods", "explaining"]


class Methods(Store):
    store = facts.remember
    accept = facts.accept
    delete = facts.delete
    alias = facts.alias
    positions_of = facts.positions_of
    retrieve = recall.retrieve
    search = recall.search
    memories = recall.memories
    proposals = recall.proposals
    history = recall.history
    signal = signals.signal
    complete_task = tasks.complete_task
    start_trajectory = trajectories.start_trajectory
    step_trajectory = trajectories.step_trajectory
    end_trajectory = trajectories.end_trajectory
    record_trajectory = trajectories.record_trajectory
    record_trajectories = episodes.record_trajectories
    trajectory = trails.trajectory
    trajectories = trails.trajectories
    store_pattern = patterns.store_pattern
    store_patterns = patterns.store_patterns
    delete_pattern = patterns.delete_pattern
    pattern = lessons.pattern
    search_patterns = lessons.search_patterns
    patterns = lessons.patterns
    upkeep = upkeep.upkeep
