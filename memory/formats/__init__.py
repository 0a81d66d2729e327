"""Readers and writers of files, in plain Python."""
