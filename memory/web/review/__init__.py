"""The Review tab, of a project and of the whole organization."""
