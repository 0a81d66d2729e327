"""The Preview page, which plays an agent's run."""
