"""What the server must do differently on Windows and macOS."""

import os
import sys

import click


def refuse_windows() -> None:
    if sys.platform == "win32":
        raise click.ClickException("The server does not run on Windows: use WSL or a Linux container.")


def make_forking_safe() -> None:
    """On macOS, starts this command again with settings that keep a forked worker from crashing."""
    if sys.platform != "darwin":
        return
    if "OBJC_DISABLE_INITIALIZE_FORK_SAFETY" not in os.environ:
        # macOS reads this variable only when a program starts.
        environment = {**os.environ, "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)
    if not any(map(os.environ.get, ("no_proxy", "NO_PROXY"))):
        # With no proxy variable at all, Python asks macOS for its proxies, which crashes after a fork.
        os.environ.update(no_proxy="localhost")
