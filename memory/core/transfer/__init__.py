"""Taking a whole scope out as an export, and bringing one back in."""
