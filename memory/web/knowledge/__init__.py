"""The Knowledge tab: files, their history, uploads and the ranked search."""
