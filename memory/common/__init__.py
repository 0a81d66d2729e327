"""What the server and the client share, in plain Python: limits, text, secrets, patterns and refusals."""
