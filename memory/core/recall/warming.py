"""Loads what recall needs for the projects that were used lately, before any agent asks for it."""

import logging
import math
import time
from dataclasses import replace
from datetime import timedelta

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.actor import for_server
from memory.common.rights import Right
from memory.core.recall.serving import compose_recall
from memory.core.snapshot import cache
from memory.models import Event, Run, Scope

logger = logging.getLogger(__name__)

RECENT = timedelta(days=14)


def warm_up(seconds: float = math.inf) -> None:
    """Starts with the project that was used last. It begins no other after `seconds`, or once the cache is
    half full, which leaves room for the indexes of search.
    """
    deadline = time.monotonic() + seconds
    try:
        for scope in _recently_used():
            if time.monotonic() >= deadline or not cache.fits(2 * cache.bytes_held() + 1):
                break
            reader = replace(for_server(scope.organization), rights=frozenset({Right.READ}))
            compose_recall(reader, scope, seen={})
    except Exception:
        logger.exception("Loading the indexes failed. Each will be loaded when it is first needed.")
    finally:
        connection.close()


def _recently_used() -> list[Scope]:
    """Projects by their latest run. One that has had no run yet counts from its latest change."""
    run = Run.objects.filter(scope=OuterRef("pk")).order_by("-active_at").values("active_at")
    change = Event.objects.filter(scope=OuterRef("pk")).order_by("-scope_version").values("created_at")
    projects = Scope.objects.exclude(project=None).select_related("organization", "project")
    dated = projects.alias(used_at=Coalesce(Subquery(run[:1]), Subquery(change[:1])))
    return list(dated.filter(used_at__gt=timezone.now() - RECENT).order_by("-used_at"))
