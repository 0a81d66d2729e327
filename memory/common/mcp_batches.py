"""The rules for a batch, which is a JSON array of MCP messages. `/mcp` and the bridge both apply them."""

MOST_MESSAGES = 20
LAST_VERSION = "2025-03-26"


def batch_problem(messages: list[object], version: str) -> str:
    """Says why the whole batch is refused, or returns an empty string. MCP's versions are dates."""
    if version > LAST_VERSION:
        return f"MCP has no batches after version {LAST_VERSION}: send one message at a time."
    if not 1 <= len(messages) <= MOST_MESSAGES:
        return f"A batch must have 1 to {MOST_MESSAGES} messages."
    if any(isinstance(message, dict) and message.get("method") == "initialize" for message in messages):
        return "A batch cannot include initialize: send that first, by itself."
    return ""
