"""The bridge, `carryover mcp`: a local MCP server on stdio that forwards to the server's `/mcp`."""
