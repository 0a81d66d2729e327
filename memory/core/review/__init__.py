"""The review queue: what needs a person's decision, why, and what people decide about it."""
