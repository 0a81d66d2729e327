"""The few things that matter at a prompt or a file: which they are, how much of them fits, and the text."""
