"""`carryover mcp`: MCP on stdio, forwarded to the server's `/mcp`."""
