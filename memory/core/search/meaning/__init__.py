"""Texts as vectors. Plain Python; its modules need the `semantic` extra, so import them late."""

import os

# Both report usage to their makers unless told not to before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
