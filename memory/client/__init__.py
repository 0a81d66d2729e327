"""Everything that runs on a laptop. It reaches the server over HTTP, and never imports Django."""

import os

# Windows looks for a program in the current folder first, so a checkout could supply its own `git.exe`.
if os.name == "nt":
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
