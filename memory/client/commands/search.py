from typing import Any

import click

from memory.client.commands.memories import until
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import under_way
from memory.client.commands.terminal import counted, mark_labels, one_line, say, show
from memory.common.text import with_ellipses


@click.command(epilog=example('carryover search "how do I sign in on staging?"'))
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--type", type=click.Choice(["memory", "file"]), help="Only results of this type.")
@click.option("--limit", type=click.IntRange(1), help="The most to show.")
@click.option("--offset", type=click.IntRange(0), help="How many to pass over.")
@remote_options
def search(remote: Remote, words: tuple[str, ...], **options: object) -> None:
    """Search memories, learned notes and files, best first."""
    with under_way("Searching"):
        reply = remote.client.get(f"{remote.place()}/search", q=" ".join(words), **options)
    remote.present(reply, _show)


def _show(reply: dict[str, Any]) -> None:
    results = reply["results"]
    for typed, used in reply["spellings"].items():
        say(one_line(f"Nothing has “{typed}”, so “{used}” was searched instead."))
    for result in results:
        excerpt = with_ellipses(result["excerpt"], result["text"])
        # Indented, so that stored text cannot pass for another result.
        lines = (f"    {line}".rstrip() for line in excerpt.splitlines())
        show("\n".join([_heading(result), *lines, "\n"]))
    if not reply["count"]:
        say("Nothing matches: try other words.")
    elif len(results) < reply["count"]:
        say(f"Showing {len(results):,} of {counted(reply['count'], 'result')}: see --limit and --offset.")


def _heading(result: dict[str, Any]) -> str:
    place = f"{result['path']}:{result['line']}" if result["type"] == "file" else result["id"][:8]
    marks = {"organization": result["scope"] == "organization", "unreviewed": result["unreviewed"]}
    marks[f"for {' '.join(result.get('paths', ()))}"] = result.get("paths")
    marks[f"until {until(result)}"] = until(result)
    marks |= dict.fromkeys(mark_labels(result), True)
    title = "" if result["title"] == result.get("path") else result["title"]
    return one_line(" ".join([place, *(f"({mark})" for mark, on in marks.items() if on), title]))
