import uuid

from django.db import models

from memory.common.knowledge_paths import NAME_CHARS
from memory.models.scope import Scope
from memory.models.versioned import Versioned


class CodeMap(Versioned):
    """The latest map of one repository. Its readable pages are knowledge files."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="code_maps", db_index=False)
    repo = models.CharField(max_length=NAME_CHARS)
    # As `carryover map --json` prints it.
    data = models.JSONField()
    # The routes, models and components that an earlier map had and this one has not.
    vanished = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "repo"], name="one_map_a_repo")]

    def __str__(self) -> str:
        return self.repo
