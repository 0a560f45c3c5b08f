"""Thin shells over `ruflo.api`: commands, the MCP server, hooks and the audit page."""
