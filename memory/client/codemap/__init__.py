"""`carryover map`: finds routes, models and components by parsing a checkout. Start at `readers.py`."""
