"""The buttons that each kind of item has, and their keys."""

from typing import NamedTuple

from accounts.actor import Actor
from memory.core.review.decisions import allowed_verdicts
from memory.core.review.evidence import Case
from memory.rules.review import Verdict
from memory.rules.vocabulary import Reason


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
    Reason.DRIFT: (_EDIT, _ARCHIVE, _STILL_TRUE),
    Reason.DUPLICATE: (_MERGE, _KEEP_BOTH),
    Reason.LEARNED: (_APPROVE, _EDIT._replace(label="Edit and approve"), _ARCHIVE),
    Reason.STALE: (_STILL_TRUE, _EDIT, _ARCHIVE),
}

IN_BULK = (_KEEP, _APPROVE, _MERGE, _ARCHIVE)


def offers_for(actor: Actor, case: Case) -> list[Offer]:
    possible = set(allowed_verdicts(actor, case.item))
    if not any(flag.correction for flag in case.flags):
        possible.discard(Verdict.ACCEPT)
    return [offer for offer in _OFFERS[case.item.reason] if offer.verdict in possible]
