"""The text that an agent reads at the start of a run."""
