"""What stands between a socket and Django: the worker, its connections, and its threads."""
