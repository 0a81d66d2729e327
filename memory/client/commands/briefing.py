import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.terminal import show

budget_option = click.option("--budget", type=int, help="In tokens, estimated as 4 bytes each.")


@click.command(epilog=example('carryover briefing --project shop --task "Test the checkout"'))
@click.option("--task", help="What the agent is about to do.")
@budget_option
@click.option("--run", help="A label for the receipt.")
@remote_options
def briefing(remote: Remote, **query: object) -> None:
    """Print what an agent reads at the start of a run."""
    reply = remote.client.get(f"{remote.place()}/briefing", **query)
    remote.present(reply, lambda briefing: show(briefing["text"]))
