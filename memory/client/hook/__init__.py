"""`carryover-hook`: it runs at every prompt and file in someone's editor, so every import counts."""
