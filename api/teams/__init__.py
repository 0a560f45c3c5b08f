"""Sharing a ledger: joining one on PostgreSQL, and the tenants and tokens of a server."""
