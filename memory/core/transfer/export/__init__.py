"""Writes an export (`exporting`), and restores one: `unpacking` validates it and `restoring` stores it."""
