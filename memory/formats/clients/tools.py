"""The MCP tools that an agent needs day to day. The bridge lists them, and `connect` allows them."""

EVERYDAY = ("get_briefing", "search_memory", "read_knowledge", "remember", "flag_memory", "report_finding")
