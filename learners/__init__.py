"""Algorithms, one a file: arrays in, arrays out. Nothing here knows the ledger."""
