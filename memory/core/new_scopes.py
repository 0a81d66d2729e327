"""A scope is made with its project or organization, so that the first read has nothing to write.

These answer signals, because accounts knows nothing of memory. A dump, loaded `raw`, brings its own scopes.
"""

from typing import Any

from accounts.models import Organization, Project
from memory.models import Scope


def for_organization(instance: Organization, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        Scope.objects.create(organization=instance)


def for_project(instance: Project, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        Scope.objects.create(organization_id=instance.organization_id, project=instance)
