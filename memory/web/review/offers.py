"""The buttons that each kind of item has, and their keys."""

from collections.abc import Iterable
from typing import NamedTuple

from accounts.actor import Actor
from memory.common.vocabulary import Reason
from memory.core.review.decisions import allowed_verdicts
from memory.core.review.evidence import Case
from memory.core.review.items import Item, Verdict


class Offer(NamedTuple):
    verdict: Verdict
    label: str
    key: str


_EDIT = Offer(Verdict.EDIT, "Edit", "e")
_ARCHIVE = Offer(Verdict.ARCHIVE, "Archive", "r")
_APPROVE = Offer(Verdict.APPROVE, "Approve", "a")
_MERGE = Offer(Verdict.MERGE, "Merge", "m")
_KEEP = Offer(Verdict.KEEP, "Keep", "s")
_KEEP_BOTH = _KEEP._replace(label="Keep both")
_STILL_TRUE = _KEEP._replace(label="Still true")

_OFFERS = {
    Reason.FLAGGED: (Offer(Verdict.ACCEPT, "Accept the correction", "a"), _EDIT, _ARCHIVE, _KEEP),
    Reason.CONFLICT: (
        Offer(Verdict.KEEP_FIRST, "Keep the first", "1"),
        Offer(Verdict.KEEP_SECOND, "Keep the second", "2"),
        _KEEP_BOTH,
    ),
    Reason.DRIFT: (Offer(Verdict.ACCEPT, "Accept the rename", "a"), _EDIT, _ARCHIVE, _STILL_TRUE),
    Reason.DUPLICATE: (_MERGE, _KEEP_BOTH),
    Reason.LEARNED: (_APPROVE, _EDIT._replace(label="Edit and approve"), _ARCHIVE),
    Reason.STALE: (_STILL_TRUE, _EDIT, _ARCHIVE),
}

_WITH_NOTES = (
    Offer(Verdict.REJECT_NOTE, "Keep the team’s", "1"),
    Offer(Verdict.USE_NOTE, "Use the agent’s version", "2"),
    Offer(Verdict.APPROVE_FIRST, "Approve the first", "1"),
    Offer(Verdict.APPROVE_SECOND, "Approve the second", "2"),
)


def bulk_offers(items: Iterable[Item]) -> list[Offer]:
    """Those for a pair with a note only where the page has one."""
    possible = {verdict for item in items for verdict in item.verdicts}
    return [_KEEP, _APPROVE, _MERGE, _ARCHIVE, *(offer for offer in _WITH_NOTES if offer.verdict in possible)]


def offers_for(actor: Actor, case: Case) -> list[Offer]:
    if case.item.draft:
        return [_APPROVE, _ARCHIVE._replace(label="Revert")]
    possible = set(allowed_verdicts(actor, case.item))
    if case.item.reason == Reason.FLAGGED and not any(flag.correction for flag in case.flags):
        possible.discard(Verdict.ACCEPT)
    offers = (*_WITH_NOTES, _KEEP_BOTH) if case.item.pairs_a_note else _OFFERS[case.item.reason]
    return [offer for offer in offers if offer.verdict in possible]
