"""Product rules in plain Python: no Django, no storage."""
