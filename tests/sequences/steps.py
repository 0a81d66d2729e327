"""Taking one step, and checking the promises after it."""

from itertools import count

from hypothesis import note

from accounts.deletion import delete_project
from memory.common.refusals import Refusal
from memory.core import retention, settings, undo
from memory.core.findings.reports import report_finding
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.models import Event
from tests.sequences import invariants, leaks
from tests.sequences.states import Moment, rows

# Undo does not take these back, and they do not stand in its way.
_BESIDE_UNDO = (flag_memory, report_finding, settings.configure)


class Steps:
    def __init__(self, team, clock):
        self.team, self.clock = team, clock
        # Each batch with the moment before it, back to the last step that cannot be undone.
        self.undoable = []
        self._erased = set()
        self._numbers = count(100)

    def look(self):
        self.team.reload()
        self.now = Moment.now(self.team)

    def title(self, chosen=None):
        return chosen or f"Topic{next(self._numbers)}"

    def attempt(self, action, actor, *arguments, erases=(), **options):
        """Any exception but a refusal fails the test."""
        before = self.now
        if not (events := self._take(action, actor, *arguments, erases=erases, **options)):
            if self.now.memories != before.memories:
                self.undoable.clear()
        elif (
            action in (undo.undo, delete_project)
            or events[0].action == "erase"
            or undo.why_irreversible(events)
        ):
            self.undoable.clear()
        elif action not in _BESIDE_UNDO:
            self.undoable.append((str(events[0].batch), before))

    def wait(self, hours, swept):
        """What has expired is archived by housekeeping, or else by the next request."""
        note(f"    {hours} hours pass{', and housekeeping runs' * swept}")
        before = self.now
        self.clock.advance(hours=hours)
        invariants.nothing_expired_is_indexed(self.team, self.clock.time)
        if swept:
            retention.sweep()
        self.undoable.clear()
        self._check(before, rows())

    def walk_back(self, most):
        for _ in range(min(most, len(self.undoable))):
            batch, earlier = self.undoable.pop()
            assert self._take(undo.undo, self.team.admin, batch), "Undo did nothing."
            self.now.assert_is_back_at(earlier)

    def _take(self, action, actor, *arguments, erases=(), **options):
        """Returns the step's events."""
        note(f"    {actor.name}: {action.__name__}{arguments!r:.600} {options!r:.200}")
        self.clock.advance(seconds=1)
        stored, before = rows(), self.now
        try:
            action(actor, *arguments, **options)
        except Refusal as refusal:
            note(f"      refused: {refusal.message}")
            assert rows() == stored, "A refusal has changed something."
            return []
        if (changed := rows()) == stored:
            return []
        written = repr((arguments, options))
        self._erased = {text for text in self._erased if text not in written} | set(erases)
        events = list(Event.objects.filter(pk__gt=max((row[0] for row in stored["Event"]), default=0)))
        merging = action is decisions.merge or Verdict.MERGE in arguments
        deciding = action is decisions.decide
        self._check(before, changed, deciding=deciding, merging=merging, erases=erases, events=events)
        return events

    def _check(self, before, stored, **step):
        self.look()
        invariants.no_flag_was_lost(before, self.now, **step)
        invariants.expiries_are_watched(self.team, self.now, self.clock.time)
        invariants.open_flags_wait_in_a_queue(self.team, self.now)
        invariants.limits_hold(self.team, self.now)
        invariants.index_is_as_if_new(self.team)
        invariants.stored_pairs_are_as_if_new(self.team)
        leaks.erased_text_is_gone(self.team, self._erased, stored)
        leaks.held_text_reaches_no_agent(self.team, self.now)
        leaks.unreviewed_text_stays_with_its_author(self.team, stored)
        leaks.drafts_stay_with_their_authors(self.team)
