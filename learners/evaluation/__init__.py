"""Judging a policy from the log of another. Arrays in, figures out."""
