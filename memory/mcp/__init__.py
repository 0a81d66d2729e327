"""The MCP door. Only `server` and `transport` import the SDK, which the first request loads."""
