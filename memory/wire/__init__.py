"""What REST and MCP share: the JSON replies, the field types, and the handling of bodies and errors."""
