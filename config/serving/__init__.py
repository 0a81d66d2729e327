"""What Carryover adds to gunicorn: limits on each connection, the threads that run Django, and metrics."""
