"""`carryover connect`: sets up a checkout's agent clients, and checks that they work."""
