"""The REST routes for code maps, and for reporting drift between memories and a checkout."""

from typing import Annotated, cast

from ninja import Query
from pydantic import BeforeValidator, ConfigDict, Field

from accounts.actor import Actor
from memory.api.routing import route
from memory.common import knowledge_paths
from memory.common.checkout_names import NameKind
from memory.common.code_maps import MapData, Vanished
from memory.common.knowledge_paths import NAME_CHARS
from memory.common.limits import LOST_NAMES, MAP_ENTRIES, MAP_TEXT_CHARS
from memory.common.refusals import Invalid
from memory.core.files import code_maps, drift_reports
from memory.models import Scope
from memory.wire.inputs import (
    JsonBody,
    Params,
)
from memory.wire.review import ReviewItem, review_items
from memory.wire.values import Count, Reply, Time, at, doc, one_of, via


def _pages(repo: str) -> list[str]:
    return [knowledge_paths.code_path(repo, page) for page in knowledge_paths.CODE_PAGES]


class MapSummary(Reply):
    repo: str
    version: int
    updated_at: Time
    pages: Annotated[list[str], doc("The paths of its knowledge files."), at("repo"), via(_pages)]


class MapList(Reply):
    maps: list[MapSummary]


class MapReply(MapSummary):
    # Otherwise pydantic would publish the map's optional keys as required.
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    map: Annotated[MapData, at("data")]
    vanished: Annotated[list[Vanished], doc("The entries that earlier maps had and this one lacks.")]


class MapWritten(MapReply):
    changed: Annotated[bool, doc("False if the same map was already stored.")]
    warnings: list[str]
    drift: Annotated[list[ReviewItem], doc("The texts that name something this upload removes.")]


class MapDeleted(Reply):
    deleted: bool
    repo: str


def _join_names(auth: object) -> object:
    is_names = isinstance(auth, list) and all(isinstance(name, str) for name in auth)
    return ", ".join(cast(list[str], auth)) if is_names else auth


def _field_name(field: object) -> object:
    return field.get("name") if isinstance(field, dict) else field


Text = Annotated[str, doc(maxLength=MAP_TEXT_CHARS)]
DryRun = Annotated[bool, doc("Store nothing, and say what would happen. A `read` key is enough.")]
# The core checks this limit too. Checking it here avoids validating every entry of an oversized list.
_BOUNDED = Field(max_length=MAP_ENTRIES, fail_fast=True)


class _Located(JsonBody):
    file: Text = ""
    line: Count | None = None


class GivenRoute(_Located):
    methods: Annotated[list[Text], Field(fail_fast=True)] = []
    path: Text
    auth: Annotated[Text, BeforeValidator(_join_names, json_schema_input_type=str | list[str])] = ""


class GivenModel(_Located):
    name: Text
    fields: Annotated[list[Annotated[Text, BeforeValidator(_field_name)]], _BOUNDED] = []


class GivenComponent(_Located):
    name: Text


class GivenMap(JsonBody):
    commit: Text = ""
    repository: Annotated[
        Text, doc("Identifies the mapped code. Without it, maps are compared by their entries.")
    ] = ""
    routes: Annotated[list[GivenRoute], _BOUNDED] = []
    models: Annotated[list[GivenModel], _BOUNDED] = []
    components: Annotated[list[GivenComponent], _BOUNDED] = []
    warnings: Annotated[list[Text], _BOUNDED] = []
    dry_run: DryRun = False
    replace: Annotated[bool, doc("Store it even if it is empty, or of another repository.")] = False

    def data(self) -> MapData:
        """Return the map. A body with none of a map's keys is refused, as it would empty the stored map."""
        if not self.model_fields_set & {"routes", "models", "components"}:
            raise Invalid("This is not a code map. Send at least one of: routes, models, components.")
        return cast(MapData, self.model_dump(exclude={"dry_run", "replace"}))


class MapOptions(Params):
    dry_run: DryRun = False


@route("GET", "/code")
def list_code_maps(actor: Actor, scope: Scope) -> MapList:
    return MapList.of(maps=code_maps.list_maps(actor, scope))


@route("GET", "/code/{repo}")
def get_code_map(actor: Actor, scope: Scope, repo: str) -> MapReply:
    return MapReply.of(code_maps.get_map(actor, scope, repo))


@route("PUT", "/code/{repo}")
def replace_code_map(
    actor: Actor, scope: Scope, repo: str, body: GivenMap, query: Query[MapOptions]
) -> MapWritten:
    """Takes what `carryover map --json` prints, and writes its four pages. Secrets are redacted."""
    dry_run = query.dry_run or body.dry_run
    mapped = code_maps.put_map(actor, scope, repo, body.data(), dry_run=dry_run, replace=body.replace)
    drift = review_items(actor, [(scope, item) for item in mapped.drift])
    return MapWritten.of(mapped.code_map, changed=mapped.changed, warnings=mapped.warnings, drift=drift)


@route("DELETE", "/code/{repo}")
def delete_code_map(actor: Actor, scope: Scope, repo: str) -> MapDeleted:
    """Removes the map and its pages. A person can undo it in the dashboard's Activity."""
    code_maps.delete_map(actor, scope, repo)
    return MapDeleted(deleted=True, repo=repo)


class CheckedMemory(Reply):
    id: str
    title: str


class TextToCheck(Reply):
    id: str
    memory: Annotated[CheckedMemory | None, doc("Null for a file.")]
    path: Annotated[str | None, doc("The always-loaded file.")]
    text: str
    paths: list[str]
    origin_file: Annotated[str | None, doc("The file that it was imported from.")]
    created_at: Annotated[Time | None, doc("Null for a file.")]
    still_true: Annotated[list[str], doc("The lost names that a reviewer has marked as still true.")]


class TextList(Reply):
    texts: list[TextToCheck]


class DriftReported(Reply):
    added: int
    withdrawn: int


class GivenName(JsonBody):
    text: Annotated[str, doc("The `id` of a text. It is ignored if the text is no longer listed.")]
    kind: Annotated[str, one_of(NameKind)]
    name: Annotated[str, doc("A path is relative to the checkout's root.")]
    written: Annotated[str, doc("The name as it is written in the text.")]
    in_paths: Annotated[bool, doc("True if the name is in the memory's `paths`.")] = False
    renamed_to: str = ""
    rewritten: Annotated[str, doc("What replaces `written` if the rename is accepted.")] = ""


class DriftReport(JsonBody):
    first_commit: Annotated[
        str,
        doc(
            "The hash of the first commit, which identifies the repository.",
            pattern=drift_reports.COMMIT_HASH,
        ),
    ]
    repo: Annotated[str, doc("The name that reviewers see.", minLength=1, maxLength=NAME_CHARS)]
    partial: Annotated[bool, doc("Only part of the history was read, so withdraw nothing.")] = False
    names: Annotated[list[GivenName], Field(max_length=LOST_NAMES, fail_fast=True)]


@route("GET", "/drift/texts")
def list_texts_to_check(actor: Actor, scope: Scope) -> TextList:
    """The always-loaded files, memories and notes that this key may read, for `carryover check`."""
    return TextList.of(texts=drift_reports.texts_to_check(actor, scope))


@route("POST", "/drift")
def report_drift(actor: Actor, scope: Scope, body: DriftReport) -> DriftReported:
    """Queues names that a checkout has lost, and withdraws the repository's earlier ones."""
    return DriftReported.of(drift_reports.report(actor, scope, **body.model_dump()))
