"""The append-only, hash-chained log and the catalogue of its events."""
