"""What a new code map would put in doubt."""

from accounts.actor import Actor
from memory.common.vocabulary import Reason
from memory.core import visibility
from memory.core.access import with_inherited
from memory.core.files.drift import Drift, RepoMap
from memory.core.review.items import Item
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.doubts import stored_maps
from memory.core.snapshot.entry import Document, Entry
from memory.models import CodeMap, Scope


def put_in_doubt(actor: Actor, scope: Scope, code_map: CodeMap) -> list[Item]:
    """Call it before `code_map` is stored. What had already drifted is not this map's doing."""
    others = [found for found in stored_maps(scope) if found.repo != code_map.repo]
    drift = Drift([*others, RepoMap(code_map.repo, code_map.data, code_map.vanished)])
    now, items = current_snapshot(with_inherited(actor, scope)), []
    subjects: list[Entry | Document] = [*now.documents, *now.memories, *now.notes.values()] if drift else []
    for subject in subjects:
        old = {gone.name for gone in now.mentions.get(subject.id, ())}
        if mentions := [gone for gone in drift.mentions(subject.text) if gone.name not in old]:
            items.append(Item(Reason.DRIFT, subject, mentions=mentions))
    return sorted(visibility.known_items(actor, scope, items), key=lambda item: item.subject.id)
