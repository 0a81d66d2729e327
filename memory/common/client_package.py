"""Where a server hands out its client package, and the command that installs it."""

from memory import VERSION

# Each reply of the API names, in this header, the version of the client that the server hands out.
VERSION_HEADER = "Carryover-Client-Version"
RELEASE = VERSION.partition("+")[0]


def wheel_name(version: str) -> str:
    return f"carryover-{version}-py3-none-any.whl"


def wheel_url(address: str, version: str = RELEASE) -> str:
    """pipx and uv need a wheel's name in the URL, so they cannot be given `/client` itself."""
    return f"{address}/client/{wheel_name(version)}"
