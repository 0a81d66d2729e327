"""The Memory tab, and a memory's own page."""
