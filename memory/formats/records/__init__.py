"""Readers of files that already say where one memory ends and the next begins."""
