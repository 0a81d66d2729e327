from tests.client.commands.conftest import cli, home, stub  # noqa: F401
