"""Turns uploaded files into memories. Start at `imports.py`; the readers are in `formats/imports`."""
