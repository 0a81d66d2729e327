"""The JSON shapes that REST and MCP share: typed dicts, and the plain functions that build them."""
