"""The `carryover` commands that talk to a server, and what they share: options, approval and printing."""
