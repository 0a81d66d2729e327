"""The layer between the socket and Django: the worker process, its connections and its threads."""
