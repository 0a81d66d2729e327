"""Decides which guards a run has, and words the message with which a guard stops a tool call.

The hook holds the list and matches calls against it, so that no command has to be sent here.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self, cast

from accounts.actor import Actor
from memory.common.command_kinds import PUBLISHING
from memory.common.inputs import clean_number
from memory.common.limits import LEAST_BUDGET, MOST_BUDGET, SHORT_ID_CHARS
from memory.common.vocabulary import Importance
from memory.core import visibility
from memory.core.access import require_project, with_inherited
from memory.core.briefing.checkouts import recognize
from memory.core.recall import commands
from memory.core.recall.packing import pack
from memory.core.recall.pieces import candidates_in
from memory.core.recall.plan import Candidate, Recallable, RecallPlan, whole
from memory.core.recall.seen import Seen, unseen
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry, File, Marks
from memory.models import Scope

# With its opening, a message of this many tokens fits what every client takes from a hook.
_BUDGET = 2_000
_MOST_IDS_NAMED = 30
_OPENING = (
    "Carryover stopped this call once, so it has NOT run. Read the team's rules for it below, then run it "
    "again: changed if a rule asks for that, or else unchanged. These rules will not stop it again.\n"
)
_NO_ROOM = "These rules apply too, but did not fit whole. Open them with read_knowledge: {ids}\n"


class Guard(NamedTuple):
    """Stops a command that matches one of `commands`, or an edit of a file that `paths` cover."""

    # It stays the same when the memory is edited, so that a run is stopped only once for each rule.
    id: str
    # The memory's version, or 0 for a guard that shows rules from any number of memories.
    version: int
    commands: Sequence[str] = ()
    paths: Sequence[str] = ()


class RunRules:
    """Which texts one run wants, and the team's rules for its tool calls. Notes are never among those rules.

    `repository` and `loaded` describe the run's checkout. A method's `had` is what the run has been sent.
    """

    def __init__(
        self,
        actor: Actor,
        scopes: Sequence[Scope],
        snapshot: Snapshot,
        repository: str,
        loaded: Collection[str],
    ) -> None:
        self.snapshot, self.checkout = snapshot, recognize(snapshot, repository, loaded)
        self._may_send = visibility.may_recall(actor, scopes[-1], snapshot)
        self._drafts = snapshot.drafts.get(visibility.own_author(actor, scopes[-1]) or "", {})
        marks = visibility.marks(actor, scopes, snapshot)

        def for_this_checkout() -> tuple[Mapping[str, Marks], dict[Guard, list[Candidate]], object]:
            self.marks = self.checkout.own_marks(marks, snapshot)
            # The key has the `id()` of the marks, so keep them alive to stop Python from reusing that id.
            return self.marks, dict(self._every_guard()), marks

        self.marks, self._guards, _ = snapshot.derive(("guards", self.checkout, id(marks)), for_this_checkout)

    @classmethod
    def current(cls, actor: Actor, scope: Scope, repository: str, loaded: Collection[str]) -> Self:
        scopes = with_inherited(actor, scope)
        require_project(scope, "recall")
        return cls(actor, scopes, current_snapshot(scopes), repository, loaded)

    def _every_guard(self) -> Iterator[tuple[Guard, list[Candidate]]]:
        """The guards of a run that has been sent nothing, each with the pieces of its rules."""
        for memory in self.snapshot.memories:
            if memory.commands and not self.checkout.is_foreign(memory):
                yield Guard(f"command:{memory.id}", memory.version, memory.commands), candidates_in(memory)
            if memory.paths and memory.importance == Importance.HIGH and self.is_wanted(memory):
                yield Guard(f"edit:{memory.id}", memory.version, paths=memory.paths), candidates_in(memory)
        for name in PUBLISHING:
            rules = commands.rules_for(self.snapshot, name, self.is_wanted)
            # When the team adds a rule, this becomes another guard, which may stop the run again.
            memories = zlib.crc32(" ".join(sorted({rule.source.id for rule in rules})).encode())
            yield Guard(f"{name}:{memories}", 0, commands=(name,)), rules

    def guards(self, had: Mapping[str, Seen]) -> dict[Guard, list[Candidate]]:
        """Each guard that the run still needs, with the text that it would show."""
        found = {}
        for guard, rules in self._guards.items():
            if not guard.version:
                found[guard] = _new(rules, had)
            elif guard.commands or any(unseen(rules, had)):
                found[guard] = [whole(cast(Entry, rules[0].source))]
        return {guard: rules for guard, rules in found.items() if rules}

    def stop(self, matched: Mapping[str, int], had: Mapping[str, Seen]) -> RecallPlan:
        """The message for a call that matched these guards, given by id and version.

        It is empty if any of them is out of date. The hook then matches the call against the new list.
        """
        shown = [rules for guard, rules in self.guards(had).items() if matched.get(guard.id) == guard.version]
        if len(shown) < len(matched):
            return self._pack(_BUDGET, [])
        wanted = [found for rules in shown for found in rules]
        plan = self._pack(_BUDGET, wanted)
        sent = {(each.source.id, stretch) for each in plan.sent for stretch in each.stretches}
        sent_whole = {each.source.id for each in plan.sent if each.is_whole}
        cut = {
            found.source.id for found in wanted if (found.source.id, found.stretch) not in sent
        } - sent_whole
        ids = " ".join(pk[:SHORT_ID_CHARS] for pk in sorted(cut)[:_MOST_IDS_NAMED])
        return replace(plan, opening=_OPENING + (_NO_ROOM.format(ids=ids) if cut else ""))

    def after(
        self,
        names: Sequence[str],
        passed: Sequence[str],
        touched: Sequence[str],
        budget: int,
        had: Mapping[str, Seen],
    ) -> RecallPlan:
        """The rules for commands that have just run, and for the guards that they `passed` without a stop.

        A run lacks such a guard's rule after a compaction or an outage, or if guards are turned off.
        """
        clean_number(budget, "budget", least=LEAST_BUDGET, most=MOST_BUDGET)
        by_id = {guard.id: rules for guard, rules in self.guards(had).items()}
        lacking = (rule for pk in passed for rule in by_id.pop(pk, ()) if rule.source.id not in had)
        rules = (commands.rules_for(self.snapshot, name, self.is_wanted, touched) for name in names)
        return self._pack(budget, _new(chain(lacking, *rules), had))

    def is_wanted(self, source: Recallable) -> bool:
        """Whether the run may be sent this text, and does not get it in another way."""
        if not self._may_send(source):
            return False
        if isinstance(source, File):
            # An author's draft takes the place of the team's file.
            return self._drafts.get(source.path, source).id == source.id
        return not (self.checkout.is_foreign(source) or self.checkout.is_loaded(source, self.marks))

    def _pack(self, budget: int, rules: Iterable[Candidate]) -> RecallPlan:
        return pack(budget, (), (), rules, self.marks, asked=(), corrections={}, unsent=lambda pk: None)


def _new(rules: Iterable[Candidate], had: Mapping[str, Seen]) -> list[Candidate]:
    """Leaves out what the run has. A memory that was edited since the run had it comes as a correction."""
    # A piece of which the run has only the start is sent whole, so that it makes sense alone.
    new = (rule for rule in rules if any(unseen([rule], had)))
    return [rule for rule in new if had.get(rule.source.id, rule.source).version == rule.source.version]
