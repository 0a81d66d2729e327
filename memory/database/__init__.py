"""Database helpers for what the ORM does not cover: background writes and hand-written SQL."""
