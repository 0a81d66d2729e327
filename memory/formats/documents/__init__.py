"""Converts an uploaded PDF, DOCX or HTML document to Markdown. Start at `reading.py`."""
