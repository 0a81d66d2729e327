"""The briefing's preview, and runs."""
