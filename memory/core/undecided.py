"""What counts against a key's limit on reports that nobody has decided yet."""

from accounts.models import ApiKey
from memory.models import Scope
from memory.rules.vocabulary import LIVE_FINDING_STATUSES, Status


def undecided_findings(key: ApiKey, scope: Scope) -> int:
    return scope.findings.filter(key=key, status__in=LIVE_FINDING_STATUSES, decided_by="").count()


def undecided_flags(key: ApiKey, scope: Scope) -> int:
    return scope.flags.filter(key=key, decision=None, memory__status=Status.ACTIVE).count()
