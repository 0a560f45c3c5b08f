"""Reads Claude Code's transcripts into turns, delegations and fail, edit, pass episodes."""
