"""`carryover-hook`. It runs at every prompt and opened file, so it must import nothing slow."""
