"""The review queue: what is in doubt, why, and what people decide about it."""
