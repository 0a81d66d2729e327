"""What a new code map would put in doubt."""

from accounts.actor import Actor
from memory.core import index, visibility
from memory.core.access import with_inherited
from memory.core.index.doubts import stored_maps
from memory.core.visibility import notes_held_from
from memory.models import CodeMap, Scope
from memory.rules.drift import Drift, RepoMap
from memory.rules.review import Item
from memory.rules.vocabulary import Reason


def put_in_doubt(actor: Actor, scope: Scope, code_map: CodeMap) -> list[Item]:
    """Call it before `code_map` is stored. What had already drifted is not this map's doing."""
    others = [found for found in stored_maps(scope) if found.repo != code_map.repo]
    drift = Drift([*others, RepoMap(code_map.repo, code_map.data, code_map.vanished)])
    items = []
    with index.current(with_inherited(actor, scope)) as indexes:
        for subject in visibility.subjects(indexes) if drift else ():
            texts = visibility.texts_of(subject)
            old = {gone.name for gone in indexes[-1].doubts.mentions(subject.id, subject.version, *texts)}
            if mentions := [gone for gone in drift.mentions("\n".join(texts)) if gone.name not in old]:
                items.append(Item(Reason.DRIFT, subject, mentions=mentions))
    held = notes_held_from(actor, scope)
    return sorted((item for item in items if not (held and item.is_note)), key=lambda item: item.subject.id)
