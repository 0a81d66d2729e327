"""Giving a program a key through the browser: the device flow, and OAuth for `/mcp`."""
