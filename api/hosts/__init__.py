"""Coding agents' hosts: their settings, their hooks and their notes."""

from ..store import Store
from . import bridge, switch, unified


class Methods(Store):
    import_claude_memory = bridge.import_claude_memory
    bridge_status = bridge.bridge_status
    search_unified = unified.search_unified
    set_recording = switch.set_recording
    recording = switch.recording
