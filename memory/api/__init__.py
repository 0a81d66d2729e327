"""The REST door. Each topic is a module with a `routes` object, listed in `urls`."""
