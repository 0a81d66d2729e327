"""How each agent client is set up. The Connect tab shows these files, and `carryover connect` writes them."""
