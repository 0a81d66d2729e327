"""Reads the files of an import into drafts of memories. Start at `sources.py`, then `reading.py`."""
