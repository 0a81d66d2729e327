"""Stops a tool call that matches a guard, with the message that the server gives for it."""

from memory.client.hook.delivery import Delivery
from memory.client.hook.prompts import Prompts


class Stopping(Delivery):
    """Handles the event before a tool call. Any text that it gives the agent refuses the call."""

    def _fetch(self, prompts: Prompts, paths: list[str]) -> None:
        # If the first reply shows that the guards have changed, the call is matched against the new ones.
        for _ in range(2):
            if not (matched := self.guards.matching(paths)):
                return
            reply = self._ask_recall("command" if self.event.command else "file", {"matched": matched})
            if reply["text"]:
                self.guards.note_stop(list(matched), reply.get("receiptId"))
                # A stop that cannot be saved would be repeated for ever, so the call is let through.
                if self.guards.save():
                    self._take_recall(reply)
                return

    def _continue_briefing(self) -> None:
        """The rest of a long briefing waits for a later event, since it is no reason to stop a call."""
