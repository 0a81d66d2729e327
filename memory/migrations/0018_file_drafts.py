"""Moves what agent keys wrote to files, and no person has saved since, into drafts that wait for review."""

import uuid
from typing import Any

from django.db import migrations, models
from django.db.models import Q
from django.utils import timezone

# No key has this author, so no agent reads such a draft. It waits for review like any other.
UNKNOWN_AUTHOR = "unknown"
TEXT_FIELDS = ("content", "by_key", "version", "editor", "door", "updated_at")


def split_files(apps: Any, schema_editor: Any) -> None:
    files = apps.get_model("memory", "KnowledgeFile").objects
    notes = files.filter(Q(path__in=["api.md", "ui.md"]) | Q(path__startswith="notes/"))
    authors_in_scope: dict[uuid.UUID, set[str]] = {}
    for pk in list(notes.values_list("pk", flat=True)):
        file = files.get(pk=pk)
        authors = _agent_authors(apps, file)
        authors_in_scope.setdefault(file.scope_id, set()).update(authors.values())
        if file.version in authors:
            _split(apps, file, authors)
    # An archive has no history to say who wrote which part. It waits if an agent may have written any of it.
    for archive in list(files.filter(path__startswith="archive/").only("scope", "by_key")):
        possible = authors_in_scope.get(archive.scope_id, set())
        if possible or archive.by_key:
            files.filter(pk=archive.pk).update(author=_only(possible))


def _agent_authors(apps: Any, file: Any) -> dict[int, str]:
    """The author of each version that an agent key wrote. A key that is no longer known counts as one."""
    events = apps.get_model("memory", "Event").objects.filter(subject_id=file.pk, key__isnull=False)
    keys = {
        event.after["version"]: event.key
        for event in events.exclude(action="import").select_related("key")
        if event.after and event.after["version"] != (event.before or {}).get("version")
    }
    by_keys = list(file.revisions.filter(by_key=True).values_list("version", flat=True))
    authors = {}
    for version in [*by_keys, file.version] if file.by_key else by_keys:
        key = keys.get(version)
        if key is None:
            authors[version] = UNKNOWN_AUTHOR
        elif key.access != "write":
            authors[version] = f"person:{key.maker_id}" if key.maker_id else f"key:{key.pk}"
    return authors


def _split(apps: Any, file: Any, authors: dict[int, str]) -> None:
    """The file's row becomes the draft. A new row takes the versions up to the last that a person saved."""
    saved = file.revisions.exclude(version__in=authors).order_by("version").last()
    saved_version = saved.version if saved else 0
    since = {author for version, author in authors.items() if version > saved_version}
    if file.revisions.filter(version__gt=saved_version).count() < file.version - saved_version - 1:
        # Old versions have been dropped, and with them the record of who wrote them.
        since.add(UNKNOWN_AUTHOR)
    content = saved.content if saved else ""
    deleted = saved and not file.trashed_at and _was_deleted(apps, file, saved_version)
    file.author, file.base = _only(since), "" if deleted else content
    file.save()
    # A file in the trash needs a team's row even if it is empty: restoring that row reopens the draft.
    if saved or file.trashed_at:
        text = {name: getattr(saved or file, name) for name in TEXT_FIELDS} | {"content": content}
        team_file = apps.get_model("memory", "KnowledgeFile").objects.create(
            scope_id=file.scope_id,
            path=file.path,
            size=len(content.encode()),
            trashed_at=timezone.now() if deleted else file.trashed_at,
            **text,
        )
        file.revisions.filter(version__lt=saved_version).update(file=team_file)
        file.revisions.filter(version=saved_version).delete()


def _was_deleted(apps: Any, file: Any, version: int) -> bool:
    """Whether a person deleted the file after this version, and an agent then wrote to the same path."""
    events = apps.get_model("memory", "Event").objects.filter(subject_id=file.pk, before__trashed=True)
    return any(
        event.after and version <= event.before["version"] < event.after["version"] for event in events
    )


def _only(authors: set[str]) -> str:
    """Text by several authors cannot be told apart, so it goes to none of them."""
    return next(iter(authors)) if len(authors) == 1 else UNKNOWN_AUTHOR


class Migration(migrations.Migration):
    dependencies = [("memory", "0017_upload_names")]

    operations = [
        migrations.RemoveConstraint("knowledgefile", "one_file_a_path"),
        migrations.AddField(
            "knowledgefile", "author", models.CharField(blank=True, db_default="", default="", max_length=64)
        ),
        migrations.AddField("knowledgefile", "base", models.TextField(blank=True, db_default="", default="")),
        migrations.AddIndex("knowledgefile", models.Index(fields=["scope", "path"], name="file_by_path")),
        migrations.AddConstraint(
            "knowledgefile",
            models.UniqueConstraint(
                condition=Q(author="") | Q(trashed_at=None),
                fields=("scope", "path", "author"),
                name="one_file_a_path_and_author",
            ),
        ),
        # This step is last, because PostgreSQL refuses to alter a table that has deferred constraints to check.
        migrations.RunPython(split_files, migrations.RunPython.noop),
    ]
