"""What a new code map would put in doubt."""

from accounts.actor import Actor
from memory.core import index, visibility
from memory.core.access import with_inherited
from memory.models import CodeMap, Scope
from memory.rules.briefing import Document, Entry
from memory.rules.drift import Drift, RepoMap
from memory.rules.review import Item
from memory.rules.vocabulary import Reason


def put_in_doubt(actor: Actor, scope: Scope, code_map: CodeMap) -> list[Item]:
    """Call it before `code_map` is stored. What had already drifted is not this map's doing."""
    others = [found for found in index.stored_maps(scope) if found.repo != code_map.repo]
    drift = Drift([*others, RepoMap(code_map.repo, code_map.data, code_map.vanished)])
    now, items = index.snapshot(with_inherited(actor, scope)), []
    subjects: list[Entry | Document] = [*now.documents, *now.memories, *now.notes.values()] if drift else []
    for subject in subjects:
        old = {gone.name for gone in now.mentions.get(subject.id, ())}
        if mentions := [gone for gone in drift.mentions(subject.text) if gone.name not in old]:
            items.append(Item(Reason.DRIFT, subject, mentions=mentions))
    return sorted(visibility.known_items(actor, scope, items), key=lambda item: item.subject.id)
