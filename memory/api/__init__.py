"""The REST API. Each module holds the routes of one topic, and `urls` puts them together."""
