"""Recall: chooses the few texts that matter for a prompt or a file, and fits them into a budget."""
