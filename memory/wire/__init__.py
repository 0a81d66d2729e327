"""What REST and MCP share: the shapes of replies and of a memory's fields, bodies, and failures."""
