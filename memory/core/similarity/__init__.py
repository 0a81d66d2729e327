"""Finding look-alikes: memories and notes that duplicate or contradict each other."""
