import click

from memory.cli.options import Remote, example, remote_options
from memory.cli.terminal import one_line, show

budget_option = click.option("--budget", type=int, help="In tokens, estimated as 4 bytes each.")


class _NeverFailsAsHook(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        as_hook = "--hook" in args
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if not as_hook:
                raise
            cause = one_line(error.format_message())[:500]
            show(f"Carryover sent no briefing: its hook's command is wrong. {cause}")
            ctx.exit(0)


@click.command(
    cls=_NeverFailsAsHook, epilog=example('carryover briefing --project shop --task "Test the checkout"')
)
@click.option("--task", help="What the agent is about to do.")
@budget_option
@click.option("--run", help="A label for the receipt.")
@click.option("--hook", is_flag=True, help="Fit 10,000 characters, fall back on the last copy, and exit 0.")
@remote_options
def briefing(remote: Remote, hook: bool, budget: int | None, **query: str | None) -> None:
    """Print what an agent reads at the start of a run."""
    if hook:
        from memory.cli.hook import deliver

        deliver(remote, budget, query)
    else:
        reply = remote.client.get(f"{remote.place()}/briefing", budget=budget, **query)
        remote.present(reply, lambda briefing: show(briefing["text"]))
