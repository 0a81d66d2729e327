"""Checks a code map for limits and secrets, and stores it together with its Markdown pages."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, cast
from uuid import UUID

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.code_maps import MapData, is_empty, is_of_same_code, vanished_after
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

_LISTED_REDACTIONS = 20
_MAY_BE_BLANK = ("auth", "file", "commit", "repository")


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

    Unless `replace` is set, a map is refused if it is empty or comes from other code than the stored one.
    """
    require(actor, scope, Need.READ if dry_run else Need.WRITE)
    require_project(scope, "code maps")
    if not knowledge_paths.is_name(repo):
        raise Invalid(f"That is not a name for a repository. {knowledge_paths.NAME_RULE}", field="repo")
    refuse_secrets(actor, {"repo": repo})
    data, warnings = screen_map(given, allowed_secrets(actor))
    pages = _pages(repo, data)
    for path, text in pages.items():
        file_records.check_size(KnowledgeFile(path=path), text)
    code_map, changed = _next_map(scope, repo, data, replace)
    drift = _newly_outdated(actor, scope, code_map)
    if dry_run:
        return Mapped(code_map, changed, warnings, drift)
    with writing(actor, Need.WRITE, scope) as change:
        # Compare again now that the scope is locked, in case another upload came first.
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


def _pages(repo: str, data: MapData) -> dict[str, str]:
    return {knowledge_paths.code_path(repo, page): text for page, text in code_pages(repo, data).items()}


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
    for path, text in _pages(repo, code_map.data).items():
        file_records.store(change, file_records.row_for(scope, path), text, Action.UNDO)
    return True


def _check_room(scope: Scope) -> None:
    if scope.code_maps.count() >= limits.CODE_MAPS:
        raise LimitReached(
            f"This project has {limits.CODE_MAPS} code maps, which is the limit. "
            "Replace one of those, or delete one."
        )


def _newly_outdated(actor: Actor, scope: Scope, code_map: CodeMap) -> list[Item]:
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
    """Returns the map as it will be stored, and warnings that say which secrets were redacted."""
    warnings: list[str] = []
    # Methods, files and fields repeat many times over, so each distinct text is searched only once.
    redacted: dict[str, str] = {}

    def screen(value: Any, at: str) -> Any:
        """`at` is the value's position in the map, such as `routes.3.path`."""
        if isinstance(value, dict):
            return {key: screen(inner, f"{at}.{key}") for key, inner in value.items()}
        if isinstance(value, list):
            if len(value) > MAP_ENTRIES:
                raise _invalid(at, f"has {len(value):,} entries; the limit is {MAP_ENTRIES:,}.")
            return [screen(inner, f"{at}.{index}") for index, inner in enumerate(value)]
        if not isinstance(value, str):
            return value
        try:
            required = not at.endswith(_MAY_BE_BLANK)
            text = squeeze(clean_text(value, "text", limit=MAP_TEXT_CHARS, required=required))
        except Invalid as refusal:
            raise _invalid(at, refusal.problem) from None
        if text not in redacted:
            redacted[text], secrets = redact(text, allowed_secrets)
            warnings.extend(f"Redacted from the map: {secret.kind} in {at}." for secret in secrets)
        # The redaction marker can be longer than the secret that it replaces.
        return redacted[text][:MAP_TEXT_CHARS]

    screened = {key: screen(value, key) for key, value in given.items()}
    data = cast(MapData, {key: value for key, value in screened.items() if value != ""})
    for route in data["routes"]:
        route["methods"] = [method.upper() for method in route["methods"]]
        route["auth"] = route["auth"] or NO_AUTH
    if (more := len(warnings) - _LISTED_REDACTIONS) > 0:
        warnings[_LISTED_REDACTIONS:] = [f"Redacted from the map: {more:,} more."]
    return data, warnings


def _invalid(at: str, problem: str) -> Invalid:
    return Invalid(f"{at} {problem}", field=at.partition(".")[0])
