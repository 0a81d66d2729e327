"""`carryover check`: finds memories that name what the checkout no longer has."""
