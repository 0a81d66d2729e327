"""The Knowledge tab, and the editors of the always-loaded files."""
