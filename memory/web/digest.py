"""Writing and sending the weekly digest email."""

import logging

from django.urls import reverse
from django.utils import timezone

from accounts import digests, mail
from accounts.actor import Door, for_member
from accounts.models import Membership
from memory.common.limits import PRUNED_DAYS
from memory.core.digest import Digest, Line, gather
from memory.models import Scope
from memory.web.feedback import counted, what_was_pruned
from memory.web.scopes import scope_url

logger = logging.getLogger(__name__)


def send_due(address: str) -> None:
    """Send every digest that is due, with links to `address`. Several workers may safely run this at once."""
    if not mail.is_set_up():
        return
    for membership_id in digests.due_ids():
        try:
            if membership := digests.claim(membership_id):
                _send(membership, address)
        except Exception:
            logger.exception("A digest failed, and will be tried again in an hour or two.")


def _send(membership: Membership, address: str) -> None:
    as_of = timezone.now()
    digest = gather(for_member(membership, Door.SERVER), since=membership.digest_sent_at)
    if digest is None:
        digests.record_no_news(membership)
        return
    learned = [
        (
            f"{_place(scope)}: {counted(count, 'note', 'notes')}",
            address + scope_url(scope, "insights"),
        )
        for scope, count in digest.learned.items()
    ] + [
        (
            f"Approved in {_place(memory.scope)}: “{_one_line(memory.title)}”",
            address + scope_url(memory.scope, "memory", ref=memory.pk.hex),
        )
        for memory in digest.approved
    ]
    waiting = [
        {
            "place": _place(scope),
            "counts": ", ".join(f"{count:,} {reason}" for reason, count in counts.items()),
            "link": address + scope_url(scope, "review"),
        }
        for scope, counts in digest.waiting.items()
    ]
    pruned = [
        {
            "place": _place(scope),
            "count": counted(summary.count),
            "text": _one_line(what_was_pruned(summary)),
            "link": f"{address}{scope_url(scope, 'list')}?view=pruned",
        }
        for scope, summary in digest.pruned.items()
    ]
    if mail.send(
        membership.user.email,
        _subject(membership, digest),
        "digest",
        stop_link=address + reverse("accounts:stop-digest", args=[digests.stop_token(membership)]),
        organization=_one_line(membership.organization.name),
        learned=learned,
        waiting=waiting,
        first=[(_item(line), address + _item_url(line)) for line in digest.first],
        queue_link=address + reverse("memory:review", kwargs={"org": membership.organization.short_id}),
        pruned=pruned,
        pruned_days=PRUNED_DAYS,
    ):
        digests.record_sent(membership, as_of)


def _subject(membership: Membership, digest: Digest) -> str:
    totals = {
        "to review": sum(counts.total() for counts in digest.waiting.values()),
        "pruned": sum(summary.count for summary in digest.pruned.values()),
    }
    news = ", ".join(f"{count:,} {what}" for what, count in totals.items() if count)
    # Use the short id and not the name, because a mail client would decode a name like "=?utf-8?q?…?=".
    return f"Carryover digest for {membership.organization.short_id}: {news}"


def _item(line: Line) -> str:
    named = [f"“{_one_line(title)}”" for title in line.titles] + ["an agent’s note"] * line.notes
    about = " and ".join(named) or "an always-loaded file"
    return f"{line.reason.capitalize()}, in {_place(line.scope)}: {about}"


def _item_url(line: Line) -> str:
    project = line.scope.project.short_id if line.scope.project else ""
    return f"{scope_url(line.scope, 'review')}?reason={line.reason}#item-{project}:{line.key}"


def _place(scope: Scope) -> str:
    return "Organization memory" if scope.is_organization else _one_line(str(scope))


def _one_line(text: str) -> str:
    """Remove line breaks, so that a user's text cannot imitate a line that the server wrote."""
    return " ".join(text.split())
