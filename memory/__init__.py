# Stated here because reading the package's metadata would double the time that the hook takes to start.
VERSION = "0.1.0"
