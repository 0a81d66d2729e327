"""Finds look-alikes, which are memories and notes that duplicate or contradict each other."""
