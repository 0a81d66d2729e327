"""Memories and agents' notes.

To follow a write, start in `editing` (or `notes`, for an agent's). It takes the lock with `changes.writing`,
has `slots` check for repeats and make room, and has `records` store the row and its event.
"""
