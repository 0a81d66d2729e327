"""What a scope knows that can put a memory in doubt: flags, code maps, and what reviewers have decided."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from memory.common.checkout_names import NameKind
from memory.common.vocabulary import Reason
from memory.core.files.drift import REPORTED, Drift, Mention, RepoMap, still_named
from memory.core.review.items import Item
from memory.core.sizes import deep_size
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.entry import Correction, Document, Entry
from memory.models import Scope

# What is noted of each text that was read for names.
_READ_BYTES = 160


def stored_maps(scope: Scope) -> list[RepoMap]:
    return [RepoMap(*row) for row in scope.code_maps.order_by("repo").values_list("repo", "data", "vanished")]


class DoubtIndex:
    def __init__(self) -> None:
        # The ids of the undecided flags, oldest first, by their memory's id.
        self.flags: dict[str, list[str]] = {}
        # What those flags propose, oldest first, each with the author whose agents may read it.
        self.corrections: list[tuple[str, Correction]] = []
        # The keys of the drifted items that are still true.
        self.kept: set[str] = set()
        self._drift = Drift([])
        self._reported: dict[str, list[Mention]] = {}
        self._mentions: dict[tuple[str, int], list[Mention]] = {}
        self._sizes: dict[str, int] = {}

    @property
    def size(self) -> int:
        return sum(self._sizes.values()) + _READ_BYTES * len(self._mentions)

    def load_decisions(self, scope: Scope) -> None:
        flags, self.corrections = defaultdict(list), []
        undecided = scope.flags.filter(decision=None).order_by("created_at")
        for flag in undecided.select_related("key").defer("reason"):
            flags[str(flag.memory_id)].append(str(flag.pk))
            if flag.correction and (flag.key or flag.by_a_person):
                correction = Correction(str(flag.pk), str(flag.memory_id), flag.correction)
                self.corrections.append((flag.key.author if flag.key else EVERY_AUTHOR, correction))
        kept = scope.decisions.filter(reason=Reason.DRIFT)
        self.flags, self.kept = dict(flags), set(kept.values_list("item", flat=True))
        self._sizes["decisions"] = deep_size(self.flags, self.corrections, self.kept)

    def load_maps(self, scope: Scope) -> None:
        self._drift, self._mentions = Drift(stored_maps(scope)), {}
        self._sizes["maps"] = deep_size(self._drift)

    def load_reports(self, scope: Scope) -> None:
        reported = defaultdict(list)
        for row in scope.lost_names.order_by("repo", "name", "written", "in_paths"):
            named = (NameKind(row.kind), row.name, row.written, row.repo)
            gone = Mention(*named, "", REPORTED, row.renamed_to or None, row.rewritten, row.in_paths)
            reported[row.subject_id].append(gone)
        self._reported, self._mentions = dict(reported), {}
        self._sizes["reports"] = deep_size(self._reported)

    def _read(self, subject: Entry | Document) -> list[Mention]:
        patterns = subject.paths if isinstance(subject, Entry) else ()
        mapped = self._drift.mentions(subject.text) if self._drift else []
        return mapped + still_named(self._reported.get(subject.id, ()), subject.text, patterns)

    def read_ahead(self, *subjects: Iterable[Entry]) -> None:
        """So that `drifted`, which runs under the organization's lock, finds them read."""
        for subject in chain(*subjects) if self._drift or self._reported else ():
            if (key := (subject.id, subject.version)) not in self._mentions:
                self._mentions[key] = self._read(subject)

    def drifted(self, *subjects: Iterable[Entry | Document]) -> list[Item]:
        """Those that name something which has vanished. Each version is read once."""
        known, self._mentions, items = self._mentions, {}, []
        for subject in chain(*subjects) if self._drift or self._reported else ():
            key = (subject.id, subject.version)
            self._mentions[key] = known[key] if key in known else self._read(subject)
            if self._mentions[key]:
                items.append(Item(Reason.DRIFT, subject, mentions=self._mentions[key]))
        return sorted(items, key=lambda item: item.subject.id)
