"""Which MCP tools a client gets, and how long their results may be."""

# The bridge lists these, and `connect` allows them.
EVERYDAY = ("get_briefing", "search_memory", "read_knowledge", "remember", "flag_memory", "report_finding")

# By the start of a client's name. Past this size it moves a result to a file, which the model may not open.
_RESULT_BYTES = {"visual studio code": 8_192, "github-copilot": 20_000}


def result_bytes(client_name: str) -> int | None:
    """None for a client that takes the server's longest results."""
    return next((most for name, most in _RESULT_BYTES.items() if client_name.lower().startswith(name)), None)
