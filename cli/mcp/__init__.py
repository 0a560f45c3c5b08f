"""The MCP server, and the box that its tools are declared in."""
