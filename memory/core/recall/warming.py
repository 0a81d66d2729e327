"""Loads what recall needs for the projects that were used lately, before any agent asks for it.

Indexing a large project takes longer than a hook waits. So a worker does it when it starts, and again after a
project has changed, even if another worker made the change.
"""

import logging
import math
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.db import Error, connection
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.actor import for_server
from memory.common.refusals import NotFound
from memory.common.rights import Right
from memory.core.recall.serving import compose_recall
from memory.core.snapshot import cache
from memory.core.snapshot.scopes import unlocked
from memory.models import Event, Run, Scope

logger = logging.getLogger(__name__)

RECENT = timedelta(days=14)
# How often a worker looks for changes. A project must also have been left unchanged for this long, so that
# the work is not repeated after each step of an import or of a series of edits.
PAUSE = timedelta(seconds=5)

# The version that each scope had when this worker last warmed it, by the scope's id.
_warmed: dict[UUID, int] = {}


def keep_warm() -> None:
    """Runs for ever, in a thread of each worker."""
    warm_up()
    while True:
        time.sleep(PAUSE.total_seconds())
        warm_up(unchanged_for=PAUSE)


def warm_up(seconds: float = math.inf, unchanged_for: timedelta = timedelta()) -> None:
    """Starts with the project that was used last, and begins no other after `seconds`."""
    deadline = time.monotonic() + seconds
    try:
        organizations = Scope.objects.filter(project=None).values_list("organization", "pk", "version")
        inherited = {organization_id: (pk, version) for organization_id, pk, version in organizations}
        for pk, version, organization_id in _recently_used(unchanged_for):
            # The organization's index is shared, so after a change to it, warming one project is enough.
            versions = dict([(pk, version), inherited.get(organization_id, (pk, version))])
            if time.monotonic() < deadline and not versions.items() <= _warmed.items():
                _warmed.update(versions)
                _warm(pk)
    except Error:
        # Requests report an outage. Reporting it here too would add a line to the log every few seconds.
        connection.close()
    except Exception:
        logger.exception("Loading an index failed. It will be loaded when it is first needed.")


def _warm(scope_id: UUID) -> None:
    """Loads no further project once the cache is half full, which leaves room for the indexes of search."""
    with suppress(Scope.DoesNotExist, NotFound):
        scope = Scope.objects.select_related("organization", "project").get(pk=scope_id)
        if cache.fits(2 * cache.bytes_held() + 1) or unlocked([scope])[0].version is not None:
            reader = replace(for_server(scope.organization), rights=frozenset({Right.READ}))
            compose_recall(reader, scope, seen={})


def _recently_used(unchanged_for: timedelta) -> list[tuple[UUID, int, UUID]]:
    """Each project's scope id, version and organization id, in the order of their latest runs.

    A project that has had no run yet counts from its latest change.
    """
    now = timezone.now()
    run = Run.objects.filter(scope=OuterRef("pk")).order_by("-active_at").values("active_at")
    change = Event.objects.filter(scope=OuterRef("pk")).order_by("-scope_version").values("created_at")
    projects = Scope.objects.exclude(project=None).alias(
        run_at=Subquery(run[:1]), changed_at=Subquery(change[:1])
    )
    is_recent = Q(run_at__gt=now - RECENT) | Q(changed_at__gt=now - RECENT)
    is_settled = Q(changed_at=None) | Q(changed_at__lte=now - unchanged_for)
    recent = projects.filter(is_recent, is_settled).order_by(Coalesce("run_at", "changed_at").desc())
    return list(recent.values_list("pk", "version", "organization"))
