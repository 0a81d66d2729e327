"""How each agent client is set up. The Connect page shows these files; `carryover connect` writes them."""
