"""Reading and writing knowledge files."""

from dataclasses import dataclass
from uuid import UUID

from accounts.actor import Actor
from accounts.inputs import clean_text
from accounts.refusals import Invalid, NotFound, StaleEdit
from memory.core.access import Need, require
from memory.core.briefings import budget_warnings
from memory.core.changes import Change, writing
from memory.core.screening import refuse_secrets
from memory.models import Action, FileRevision, KnowledgeFile, Scope
from memory.rules import limits, paths
from memory.rules.text import byte_size

_REVISION_FIELDS = ("content", "by_key", "version", "editor", "door", "updated_at")


@dataclass(frozen=True)
class Written:
    file: KnowledgeFile
    batch: UUID
    warnings: list[str]


def list_files(actor: Actor, scope: Scope) -> list[KnowledgeFile]:
    require(actor, scope, Need.READ)
    return list(scope.files.defer("content").order_by("path"))


def get_file(actor: Actor, scope: Scope, path: str) -> KnowledgeFile:
    """An always-loaded file that was never written reads as empty, at version 0."""
    require(actor, scope, Need.READ)
    known = paths.always_loaded(organization=scope.is_organization)
    if path not in known:
        raise NotFound(f"There is no such file. This {scope.kind} has: {', '.join(known)}.")
    return scope.files.filter(path=path).first() or KnowledgeFile(scope=scope, path=path, version=0)


def write_file(
    actor: Actor,
    scope: Scope,
    path: str,
    *,
    content: str,
    append: bool = False,
    version: int | None = None,
    not_secret: bool = False,
) -> Written:
    """Replace the file's text, or add a paragraph to it. `version`, if given, must be the current one."""
    with writing(actor, Need.WRITE, scope) as change:
        file = get_file(actor, scope, path)
        text = clean_text(content, "content", limit=limits.ALWAYS_LOADED_CHARS, required=append)
        if version is not None and version != file.version:
            raise StaleEdit(
                f"This edit was made from version {version}, but {path} is at version {file.version}. "
                "Read that one, then edit again.",
                version=file.version,
                content=file.content,
            )
        refuse_secrets(actor, {"content": text}, not_secret=not_secret)
        store(change, file, extended(file, text) if append else text, Action.EDIT)
    return Written(file, change.batch, budget_warnings(actor, scope))


def extended(file: KnowledgeFile, addition: str) -> str:
    text = f"{file.content}\n\n{addition}".strip()
    if len(text) > limits.ALWAYS_LOADED_CHARS:
        raise Invalid(
            f"With this, {file.path} would have {len(text):,} characters; "
            f"the limit is {limits.ALWAYS_LOADED_CHARS:,}.",
            field="content",
        )
    return text


def store(change: Change, file: KnowledgeFile, content: str, action: Action) -> None:
    """Save checked text as the file's next version, and keep the old one."""
    if file.version and content == file.content:
        return
    before = {"version": file.version}
    if file.version:
        FileRevision.objects.create(file=file, **{field: getattr(file, field) for field in _REVISION_FIELDS})
        by_keys = file.revisions.filter(by_key=True).order_by("-version")
        if surplus := list(by_keys.values_list("pk", flat=True)[limits.KEY_REVISIONS_PER_FILE :]):
            FileRevision.objects.filter(pk__in=surplus).delete()
    file.content, file.size, file.by_key = content, byte_size(content), change.actor.key is not None
    file.version += 1
    for field, value in change.signature.items():
        setattr(file, field, value)
    file.save()
    change.record(file.scope_id, file, action, before, {"version": file.version})
