"""Knowledge files, uploaded documents and code maps."""
