"""Finds the structure of Markdown by regular expressions: code, comments, front matter and headings."""
