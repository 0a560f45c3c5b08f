"""The audit page: HTML drawn from the use cases, served on loopback or written to a file."""
