"""Texts as vectors. Plain Python; its modules need the `semantic` extra, so import them late."""
