"""Search by meaning, when a model is configured. Nothing here may fail or hold up a write."""
