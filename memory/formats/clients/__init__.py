"""What Carryover knows of each agent client: its settings files, its hook events and the files it loads."""
