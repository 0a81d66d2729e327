"""Carryover's own export: its shape, and writing and reading it."""
