"""The commands that talk to a server. They speak HTTP only, and never import Django."""
