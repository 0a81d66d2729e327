"""What a scope knows that can put a memory in doubt: flags, code maps, and what reviewers have decided."""

from collections import defaultdict

from memory.models import Scope
from memory.rules.drift import Drift, Mention, RepoMap
from memory.rules.vocabulary import Reason

_REMEMBERED_TEXTS = 30_000


def stored_maps(scope: Scope) -> list[RepoMap]:
    return [RepoMap(*row) for row in scope.code_maps.order_by("repo").values_list("repo", "data", "vanished")]


class DoubtIndex:
    def __init__(self) -> None:
        # The ids of the undecided flags, oldest first, by their memory's id.
        self.flags: dict[str, list[str]] = {}
        self.decided: set[str] = set()
        self.drift = Drift([])
        self._mentions: dict[tuple[str, int], list[Mention]] = {}

    def load_decisions(self, scope: Scope) -> None:
        flags = defaultdict(list)
        undecided = scope.flags.filter(decision=None).order_by("created_at")
        for pk, memory_id in undecided.values_list("pk", "memory"):
            flags[str(memory_id)].append(str(pk))
        lasting = scope.decisions.filter(reason__in=[Reason.CONFLICT, Reason.DUPLICATE, Reason.DRIFT])
        self.flags, self.decided = dict(flags), set(lasting.values_list("item", flat=True))

    def load_maps(self, scope: Scope) -> None:
        self.drift, self._mentions = Drift(stored_maps(scope)), {}

    def mentions(self, subject_id: str, version: int, *texts: str) -> list[Mention]:
        """What has vanished of the names in that version's texts. Each version is read once."""
        if (subject_id, version) not in self._mentions:
            if len(self._mentions) >= _REMEMBERED_TEXTS:
                self._mentions.clear()
            self._mentions[subject_id, version] = self.drift.mentions("\n".join(texts))
        return self._mentions[subject_id, version]
