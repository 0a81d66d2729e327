"""Checking a code map for its limits and for secrets, and storing it together with its readable pages."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.code_maps import Located, MapData, is_empty, is_of_same_code, vanished_after
from memory.common.inputs import clean_text
from memory.common.limits import MAP_ENTRIES, MAP_TEXT_CHARS
from memory.common.refusals import Invalid, LimitReached, NotFound
from memory.common.secrets import redact
from memory.common.text import squeeze
from memory.common.vocabulary import NO_AUTH, Reason
from memory.core import visibility
from memory.core.access import Need, require, require_project, with_inherited
from memory.core.changes import Change, writing
from memory.core.files import file_records
from memory.core.files.drift import Drift, RepoMap
from memory.core.files.outdated import outdated, stored_maps
from memory.core.review.items import Item
from memory.core.screening import allowed_secrets, refuse_secrets
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Document, Entry
from memory.formats.code_pages import code_pages
from memory.models import Action, CodeMap, KnowledgeFile, Scope

Value = TypeVar("Value")

_NAMED_REDACTIONS = 20


@dataclass(frozen=True)
class Mapped:
    code_map: CodeMap
    changed: bool
    warnings: list[str]
    drift: list[Item]


def list_maps(actor: Actor, scope: Scope) -> list[CodeMap]:
    """Lists the code maps by name, without loading their data."""
    require(actor, scope, Need.READ)
    return sorted(scope.code_maps.defer("data", "vanished"), key=lambda code_map: code_map.repo)


def get_map(actor: Actor, scope: Scope, repo: str) -> CodeMap:
    require(actor, scope, Need.READ)
    if knowledge_paths.is_name(repo) and (code_map := scope.code_maps.filter(repo=repo).first()):
        return code_map
    raise NotFound(f"This {scope.kind} has no code map of that name. `carryover map` uploads one.")


def put_map(
    actor: Actor, scope: Scope, repo: str, given: MapData, *, dry_run: bool = False, replace: bool = False
) -> Mapped:
    """Replace the map and its pages. A dry run gives the same answer or refusal, and stores nothing.

    A map of the wrong folder is refused, unless `replace` says that it is meant.
    """
    require(actor, scope, Need.READ if dry_run else Need.WRITE)
    require_project(scope, "code maps")
    if not knowledge_paths.is_name(repo):
        raise Invalid(f"That is not a name for a repository. {knowledge_paths.NAME_RULE}", field="repo")
    refuse_secrets(actor, {"repo": repo})
    data, warnings = screen_map(given, allowed_secrets(actor))
    pages = {knowledge_paths.code_path(repo, page): text for page, text in code_pages(repo, data).items()}
    for path, text in pages.items():
        file_records.check_size(KnowledgeFile(path=path), text)
    code_map, changed = _next_map(scope, repo, data, replace)
    drift = newly_outdated(actor, scope, code_map)
    if dry_run:
        return Mapped(code_map, changed, warnings, drift)
    with writing(actor, Need.WRITE, scope) as change:
        code_map, changed = _next_map(scope, repo, data, replace)
        if changed:
            for field, value in change.signature.items():
                setattr(code_map, field, value)
            code_map.save()
            before = {"version": code_map.version - 1} if code_map.version > 1 else None
            change.record(scope.pk, code_map, Action.MAP, before, {"version": code_map.version})
        # Write the pages even if the map is unchanged, so that a deleted page comes back.
        for path, text in pages.items():
            file_records.store(change, file_records.row_for(scope, path), text, Action.MAP)
    return Mapped(code_map, changed, warnings, drift)


def _next_map(scope: Scope, repo: str, data: MapData, replace: bool) -> tuple[CodeMap, bool]:
    """The row as it would be with `data`, unsaved, and whether that differs from what is stored."""
    code_map = scope.code_maps.filter(repo=repo).first()
    if not replace:
        _refuse_wrong_folder(code_map, data)
    if code_map is None:
        _check_room(scope)
        return CodeMap(scope=scope, repo=repo, data=data), True
    known = code_map.data.get("repository", "")
    given = data.get("repository", "")
    if known and not replace and (not given or ("@" in known and "@" not in given)):
        # Keep the stored identity if the upload lacks it (a shallow clone has no first commit): the next
        # upload is checked against it.
        data = {**data, "repository": known}
    if code_map.data == data:
        return code_map, False
    code_map.version += 1
    code_map.vanished = vanished_after(code_map.vanished, code_map.data, data, code_map.version)
    code_map.data = data
    return code_map, True


def _refuse_wrong_folder(stored: CodeMap | None, data: MapData) -> None:
    # Only a map that names its repository was read from a folder, which may have been the wrong one.
    if "repository" in data and is_empty(data):
        raise Invalid(
            "No routes, models or components were found, so nothing was stored. Check the folder, and the "
            "warnings of --dry-run. To store an empty map, add --replace."
        )
    if stored and not is_of_same_code(stored.data, data):
        raise Invalid(
            f'The map named "{stored.repo}" is of another repository or folder, so nothing was stored. '
            "Give this one its own --name, or overwrite that map with --replace (in REST, `replace`)."
        )


def delete_map(actor: Actor, scope: Scope, repo: str) -> UUID:
    """Move the map to the trash, and return the batch for Undo. Its pages are removed: Undo rebuilds them."""
    with writing(actor, Need.WRITE, scope) as change:
        code_map = get_map(actor, scope, repo)
        pages = scope.files.filter(
            path__in=[knowledge_paths.code_path(repo, page) for page in knowledge_paths.CODE_PAGES]
        )
        file_records.destroy(change, list(pages.defer("content")), Action.DELETE)
        # Maps are large, so only the last deleted one of a name is kept.
        CodeMap.with_trash.filter(scope=scope, repo=repo, trashed_at__isnull=False).delete()
        change.trash(code_map, {"version": code_map.version})
    return change.batch


def bring_back(change: Change, code_map: CodeMap) -> bool:
    """Take a map out of the trash. Returns False if the repository has been mapped again since."""
    scope, repo = change.scopes[code_map.scope_id], code_map.repo
    if scope.code_maps.filter(repo=repo).exists():
        return False
    _check_room(scope)
    change.untrash(code_map, {"version": code_map.version})
    for page, text in code_pages(repo, code_map.data).items():
        file_records.store(
            change, file_records.row_for(scope, knowledge_paths.code_path(repo, page)), text, Action.UNDO
        )
    return True


def _check_room(scope: Scope) -> None:
    if scope.code_maps.count() >= limits.CODE_MAPS:
        raise LimitReached(
            f"This project has {limits.CODE_MAPS} code maps, which is the limit. "
            "Replace one of those, or delete one."
        )


def newly_outdated(actor: Actor, scope: Scope, code_map: CodeMap) -> list[Item]:
    """The texts that name something which this map no longer has. Call it before the map is stored."""
    others = [found for found in stored_maps(scope) if found.repo != code_map.repo]
    drift = Drift([*others, RepoMap(code_map.repo, code_map.data, code_map.vanished)])
    snapshot, items = current_snapshot(with_inherited(actor, scope)), []
    subjects: list[Entry | Document] = (
        [*snapshot.documents, *snapshot.memories, *snapshot.notes.values()] if drift else []
    )
    for subject in subjects:
        old = {gone.name for gone in outdated(snapshot).mentions.get(subject.id, ())}
        if mentions := [gone for gone in drift.mentions(subject.text) if gone.name not in old]:
            items.append(Item(Reason.DRIFT, subject, mentions=mentions))
    return sorted(visibility.known_items(actor, scope, items), key=lambda item: item.subject.id)


def screen_map(given: MapData, allowed_secrets: Container[str]) -> tuple[MapData, list[str]]:
    """The map as it will be stored, and warnings that say what was redacted."""
    screen = _Screen(allowed_secrets)
    data: MapData = {
        "routes": [
            {
                "methods": [method.upper() for method in screen.texts(route["methods"], f"{at}.methods")],
                "path": screen.text(route["path"], f"{at}.path"),
                "auth": screen.text(route["auth"], f"{at}.auth", required=False) or NO_AUTH,
                **screen.place(route, at),
            }
            for at, route in _numbered(given["routes"], "routes")
        ],
        "models": [
            {
                "name": screen.text(model["name"], f"{at}.name"),
                "fields": screen.texts(model["fields"], f"{at}.fields"),
                **screen.place(model, at),
            }
            for at, model in _numbered(given["models"], "models")
        ],
        "components": [
            {"name": screen.text(component["name"], f"{at}.name"), **screen.place(component, at)}
            for at, component in _numbered(given["components"], "components")
        ],
        "warnings": screen.texts(given["warnings"], "warnings"),
    }
    if commit := screen.text(given.get("commit", ""), "commit", required=False):
        data["commit"] = commit
    if repository := screen.text(given.get("repository", ""), "repository", required=False):
        data["repository"] = repository
    warnings = screen.redactions[:_NAMED_REDACTIONS]
    if more := len(screen.redactions) - len(warnings):
        warnings.append(f"Redacted from the map: {more:,} more.")
    return data, warnings


def _invalid(at: str, problem: str) -> Invalid:
    return Invalid(f"{at} {problem}", field=at.partition(".")[0])


def _numbered(items: Sequence[Value], at: str) -> Iterator[tuple[str, Value]]:
    if len(items) > MAP_ENTRIES:
        raise _invalid(at, f"has {len(items):,} entries; the limit is {MAP_ENTRIES:,}.")
    return ((f"{at}.{index}", item) for index, item in enumerate(items))


class _Screen:
    """Checks a map's values. In its methods, `at` is a value's place, such as `routes.3.path`."""

    def __init__(self, allowed_secrets: Container[str]) -> None:
        self.redactions: list[str] = []
        self._allowed = allowed_secrets
        # Methods, files and fields repeat many times over.
        self._screened: dict[str, str] = {}

    def text(self, value: str, at: str, *, required: bool = True) -> str:
        try:
            text = squeeze(clean_text(value, "text", limit=MAP_TEXT_CHARS, required=required))
        except Invalid as refusal:
            raise _invalid(at, refusal.problem) from None
        if text not in self._screened:
            self._screened[text], secrets = redact(text, self._allowed)
            self.redactions += [f"Redacted from the map: {secret.kind} in {at}." for secret in secrets]
        # The redaction marker can be longer than the secret that it replaces.
        return self._screened[text][:MAP_TEXT_CHARS]

    def texts(self, values: Sequence[str], at: str) -> list[str]:
        return [self.text(value, place) for place, value in _numbered(values, at)]

    def place(self, entry: Located, at: str) -> Located:
        return {"file": self.text(entry["file"], f"{at}.file", required=False), "line": entry["line"]}
