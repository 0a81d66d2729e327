"""Decides which guards a run has, and words the message with which a guard stops a tool call.

The hook holds the list and matches calls against it, so that no command has to be sent here.
"""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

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
from memory.core.recall.plan import Candidate, RecallPlan, Stretch
from memory.core.recall.seen import Seen, unseen
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Entry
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
    version: int
    commands: Sequence[str] = ()
    paths: Sequence[str] = ()


class RunRules:
    """The team's rules for one run's tool calls. Notes are never among them."""

    def __init__(
        self,
        actor: Actor,
        scope: Scope,
        had: Mapping[str, Seen],
        repository: str = "",
        loaded: Collection[str] = (),
    ) -> None:
        scopes = with_inherited(actor, scope)
        require_project(scope, "recall")
        self.snapshot, self.had = current_snapshot(scopes), had
        self.checkout = recognize(self.snapshot, repository, loaded)
        self.marks = self.checkout.own_marks(visibility.marks(actor, scopes, self.snapshot), self.snapshot)

    def guards(self) -> dict[Guard, list[Candidate]]:
        """Each guard of the run, with the text that it would show."""
        found = {}
        guarding = (memory for memory in self.snapshot.memories if memory.commands or _guards_edits(memory))
        for memory in self.snapshot.derive("guarding", lambda: list(guarding)):
            whole = [Candidate(memory, Stretch((0, len(memory.content)), memory.content))]
            if memory.commands and not self.checkout.is_foreign(memory):
                found[Guard(f"command:{memory.id}", memory.version, commands=memory.commands)] = whole
            if _guards_edits(memory) and self._is_wanted(memory) and self._lacks_part_of(memory):
                found[Guard(f"edit:{memory.id}", memory.version, paths=memory.paths)] = whole
        for name in PUBLISHING:
            rules = commands.rules_for(self.snapshot, name, self._is_wanted)
            if new := self._new(rules):
                # When the team adds a rule, this becomes another guard, which may stop the run again.
                memories = zlib.crc32(" ".join(sorted({rule.source.id for rule in rules})).encode())
                found[Guard(f"{name}:{memories}", 0, commands=(name,))] = new
        return found

    def stop(self, matched: Mapping[str, int]) -> RecallPlan:
        """The message for a call that matched these guards, given by id and version.

        It is empty if any of them is out of date. The hook then matches the call against the new list.
        """
        shown = [rules for guard, rules in self.guards().items() if matched.get(guard.id) == guard.version]
        if len(shown) < len(matched):
            return self._pack(_BUDGET, [])
        wanted = [found for rules in shown for found in rules]
        plan = self._pack(_BUDGET, wanted)
        sent = {(each.source.id, stretch) for each in plan.sent for stretch in each.stretches}
        whole = {each.source.id for each in plan.sent if each.is_whole}
        cut = {found.source.id for found in wanted if (found.source.id, found.stretch) not in sent} - whole
        ids = " ".join(pk[:SHORT_ID_CHARS] for pk in sorted(cut)[:_MOST_IDS_NAMED])
        return replace(plan, opening=_OPENING + (_NO_ROOM.format(ids=ids) if cut else ""))

    def after(
        self, names: Sequence[str], passed: Sequence[str], touched: Sequence[str], budget: int
    ) -> RecallPlan:
        """The rules for commands that have just run, and for the guards that they `passed` without a stop.

        A run lacks such a guard's rule after a compaction or an outage, or if guards are turned off.
        """
        clean_number(budget, "budget", least=LEAST_BUDGET, most=MOST_BUDGET)
        by_id = {guard.id: rules for guard, rules in self.guards().items()}
        lacking = (rule for pk in passed for rule in by_id.pop(pk, ()) if rule.source.id not in self.had)
        rules = (commands.rules_for(self.snapshot, name, self._is_wanted, touched) for name in names)
        return self._pack(budget, self._new(chain(lacking, *rules)))

    def _lacks_part_of(self, memory: Entry) -> bool:
        return memory.id not in self.had or any(unseen(commands.cut(memory), self.had))

    def _is_wanted(self, memory: Entry) -> bool:
        return not (self.checkout.is_foreign(memory) or self.checkout.is_loaded(memory, self.marks))

    def _new(self, rules: Iterable[Candidate]) -> list[Candidate]:
        """Leaves out what the run has. A memory edited since the run had it comes as a correction."""
        # A piece of which the run has only the start is sent whole, so that it makes sense alone.
        new = (rule for rule in rules if any(unseen([rule], self.had)))
        return [
            rule for rule in new if self.had.get(rule.source.id, rule.source).version == rule.source.version
        ]

    def _pack(self, budget: int, rules: Iterable[Candidate]) -> RecallPlan:
        return pack(budget, (), (), rules, self.marks, asked=(), corrections={}, unsent=lambda pk: None)


def _guards_edits(memory: Entry) -> bool:
    return bool(memory.paths) and memory.importance == Importance.HIGH
