"""Who gets the weekly digest, when, and how they stop it."""

from datetime import datetime, timedelta

from django.core import signing
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Membership
from memory.common.refusals import LinkEnded
from memory.common.rights import ROLE_RIGHTS, Right

_BETWEEN_DIGESTS = timedelta(days=7)
_AFTER_NO_NEWS = timedelta(days=1)
# A worker reserves a digest for this long. If it fails to send it, another worker tries after that.
_CLAIM = timedelta(hours=1)


def _due() -> QuerySet[Membership]:
    reviewing = [role for role, rights in ROLE_RIGHTS.items() if Right.REVIEW in rights]
    wanting = Membership.objects.filter(role__in=reviewing, wants_digest=True, user__is_active=True)
    return wanting.exclude(digest_due_at__gt=timezone.now())


def due_ids() -> list[int]:
    return list(_due().order_by("organization", "pk").values_list("pk", flat=True))


def claim(membership_id: int) -> Membership | None:
    """Reserves a due digest and returns its membership. Returns None if another worker reserved it first."""
    # `_due` becomes a subquery, which PostgreSQL does not run again after waiting for another worker's
    # update. So the due time is also tested directly on the row.
    now = timezone.now()
    row = Membership.objects.filter(pk__in=_due().filter(pk=membership_id)).exclude(digest_due_at__gt=now)
    if not row.update(digest_due_at=now + _CLAIM):
        return None
    return Membership.objects.select_related("organization", "user").filter(pk=membership_id).first()


def record_sent(membership: Membership, as_of: datetime) -> None:
    row = Membership.objects.filter(pk=membership.pk)
    row.update(digest_sent_at=as_of, digest_due_at=as_of + _BETWEEN_DIGESTS)


def record_no_news(membership: Membership) -> None:
    Membership.objects.filter(pk=membership.pk).update(digest_due_at=timezone.now() + _AFTER_NO_NEWS)


def choose(actor: Actor, *, wanted: bool) -> None:
    actor.require(Right.REVIEW)
    actor.organization.memberships.filter(user=actor.user).update(wants_digest=wanted)


def _signer() -> signing.Signer:
    return signing.Signer(salt="stop-digest", sep=".")


def stop_token(membership: Membership) -> str:
    """The token of an unsubscribe link. It never expires, since all it can do is stop this digest."""
    return _signer().sign(str(membership.pk))


def find_by_token(token: str) -> Membership:
    try:
        return Membership.objects.select_related("organization").get(pk=_signer().unsign(token))
    except (signing.BadSignature, Membership.DoesNotExist):
        raise LinkEnded(
            "This link is incomplete, or its membership has ended. "
            "You can also stop the digest in the organization’s Settings."
        ) from None


def stop(token: str) -> Membership:
    membership = find_by_token(token)
    membership.wants_digest = False
    Membership.objects.filter(pk=membership.pk).update(wants_digest=False)
    return membership
