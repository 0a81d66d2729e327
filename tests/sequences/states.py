"""Ways to describe what is stored, so that two moments or two projects can be compared."""

from collections import Counter
from typing import NamedTuple

from django.apps import apps
from django.db import connection

from memory.core.memories.fields import VERSIONED
from memory.core.review.queue import review_queue
from memory.core.transfer.export.exporting import export
from memory.models import Flag, KnowledgeFile, Memory, Pair

# Any read may bring the look-alike pairs up to date.
_DERIVED = {"compared_version", "compared_inherited_version"}


def rows():
    """All that the memory app has in the database, by table."""
    tables = {}
    with connection.cursor() as cursor:
        for model in apps.get_app_config("memory").get_models():
            if model is not Pair:
                names = [field.column for field in model._meta.fields if field.column not in _DERIVED]
                columns = ", ".join(map(connection.ops.quote_name, names))
                cursor.execute(f"SELECT {columns} FROM {model._meta.db_table} ORDER BY 1")
                tables[model.__name__] = cursor.fetchall()
    return tables


class Moment(NamedTuple):
    """What Undo has to bring back."""

    memories: dict
    flags: dict
    queue: Counter
    files: dict

    @classmethod
    def now(cls, team):
        memories = Memory.objects.values("pk", "scope", "status", "archive_reason", *VERSIONED)
        flags = Flag.objects.values("pk", "scope", "memory", "correction", "decision")
        queue = Counter(
            (scope.pk, item.reason, frozenset(entry.id for entry in item.entries), frozenset(item.flag_ids))
            for scope in team.scopes
            for item in review_queue(team.admin, scope)
        )
        files = {f.pk: (f.path, f.content, bool(f.trashed_at)) for f in KnowledgeFile.objects.all()}
        return cls({row["pk"]: row for row in memories}, {row["pk"]: row for row in flags}, queue, files)

    def assert_is_back_at(self, earlier):
        """Undo leaves what was added since in the trash, and takes no flag back."""
        added = self.memories.keys() - earlier.memories.keys()
        assert all(self.memories[pk]["status"] == "trashed" for pk in added)
        assert {pk: self.memories.get(pk) for pk in earlier.memories} == earlier.memories
        assert {pk: self.flags.get(pk) for pk in earlier.flags} == earlier.flags
        assert {pk: self.files.get(pk) for pk in earlier.files} == earlier.files
        assert all(trashed for pk, (*_, trashed) in self.files.items() if pk not in earlier.files)
        if all(self.flags[pk]["memory"] in added for pk in self.flags.keys() - earlier.flags.keys()):
            assert self.queue == earlier.queue


def exported(actor, scope):
    with export(actor, scope).file as file:
        return file.read()


def project_contents(admin, scope):
    """Without ids, which an import changes. Read from the rows, so that a gap in the export shows."""
    memories = [
        {
            **{name: getattr(memory, name) for name in (*VERSIONED, "status", "archive_reason", "author")},
            "revisions": list(memory.revisions.order_by("version").values_list("version", *VERSIONED)),
            "flags": sorted(
                memory.flags.filter(scope=scope, decision=None).values_list("reason", "correction")
            ),
        }
        for memory in scope.memories.exclude(status="trashed")
    ]
    # An item about an organization memory is not the project's to take along.
    items = [item for item in review_queue(admin, scope) if not any(e.organization for e in item.entries)]
    return {
        "details": (scope.project.url, scope.project.description),
        "settings": (scope.max_memories, scope.hold_learned),
        "memories": sorted(map(repr, memories)),
        "files": sorted(scope.files.filter(trashed_at=None).values_list("path", "content")),
        "queue": sorted((item.reason, sorted((e.title, e.content) for e in item.entries)) for item in items),
        "findings": sorted(scope.findings.values_list("title", "detail", "rule", "status")),
    }
