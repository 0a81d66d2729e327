"""Everything that runs on a laptop. It reaches the server over HTTP, and never imports Django."""
