"""Browsing memories by where they came from: a repository, a folder, a file, or Carryover itself.

A source is named by a *place*: one of `NOT_IMPORTED`, or `repository:path`. The path is a file, a folder with
a trailing slash, or empty for the whole repository. Each memory has one place, so the counts add up.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Case, Count, Q, QuerySet, TextField, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Concat

from accounts.actor import Actor
from memory.common.vocabulary import Source
from memory.core.access import with_inherited
from memory.core.memories.reading import list_memories
from memory.core.snapshot.current import current_snapshot
from memory.models import Memory, Scope

NOT_IMPORTED = {
    "here": "Written here",
    "learned": "Learned by agents",
    "organization": "From the organization",
}


class Node(NamedTuple):
    place: str
    label: str
    memories: int
    children: list["Node"]


def _stored_place(scope: Scope) -> Case:
    """A SQL expression for a memory's place. It has `name@first-commit` for a repository, unlike `_place`."""
    imported = Concat(KT("origin__repository"), Value(":"), KT("origin__file"), output_field=TextField())
    return Case(
        When(~Q(scope=scope), then=Value("organization")),
        When(source=Source.LEARNED, then=Value("learned")),
        When(origin__has_key="file", then=imported),
        default=Value("here"),
        output_field=TextField(),
    )


def _place(stored: str) -> str:
    return "here" if stored.endswith(":") else re.sub(r"^([^:@]*)@[^:]*", r"\1", stored)


def contains(place: str, other: str) -> bool:
    return other == place or (place.endswith((":", "/")) and other.startswith(place))


def from_place(memories: QuerySet[Memory], scope: Scope, place: str) -> QuerySet[Memory]:
    stored = memories.order_by().values_list(_stored_place(scope), flat=True).distinct()
    inside = [each for each in stored if contains(place, _place(each))]
    return memories.alias(place=_stored_place(scope)).filter(place__in=inside)


def count_by_place(memories: QuerySet[Memory], scope: Scope) -> Counter[str]:
    counts = Counter[str]()
    for stored, count in memories.order_by().values_list(_stored_place(scope)).annotate(Count("pk")):
        counts[_place(stored)] += count
    return counts


def count_active_by_place(actor: Actor, scope: Scope) -> Counter[str]:
    """Includes inherited memories. Counting reads every row, so the result is kept until the next write."""

    def count() -> Counter[str]:
        return count_by_place(list_memories(actor, scope, inherited=True), scope)

    return current_snapshot(with_inherited(actor, scope)).derive(("places", actor.is_agent), count)


def tree(counts: Mapping[str, int]) -> list[Node]:
    """Arrange the places as a tree: those in `NOT_IMPORTED`, then each repository's folders and files."""
    nodes = [
        Node(place, label, counts[place], []) for place, label in NOT_IMPORTED.items() if place in counts
    ]
    for name in sorted({place.partition(":")[0] for place in counts if ":" in place}):
        files = {place: count for place, count in counts.items() if contains(f"{name}:", place)}
        label = name or "Imported files"
        nodes.append(Node(f"{name}:", label, sum(files.values()), _below(f"{name}:", files)))
    return nodes


def _below(folder: str, files: Mapping[str, int]) -> list[Node]:
    """A folder's entries, folders first. One that holds a single entry is shown as that entry."""
    entries: dict[str, dict[str, int]] = defaultdict(dict)
    for place, count in files.items():
        name, slash, _ = place.removeprefix(folder).partition("/")
        entries[name + slash][place] = count
    nodes = []
    for name, inside in entries.items():
        children = _below(folder + name, inside) if name.endswith("/") else []
        if len(children) == 1:
            nodes.append(children[0]._replace(label=name + children[0].label))
        else:
            nodes.append(Node(folder + name, name, sum(inside.values()), children))
    return sorted(nodes, key=lambda node: (not node.children, node.label.casefold()))
