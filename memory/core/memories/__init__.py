"""Memories and agents' notes: adding, editing, archiving, moving and deleting them, within the slots."""
