from typing import Annotated, cast

from ninja import Query
from pydantic import BeforeValidator, Field

from accounts.actor import Actor
from memory.api.inputs import Count, JsonBody, Params
from memory.api.routing import Routes
from memory.common.limits import MAP_ENTRIES, MAP_TEXT_CHARS
from memory.common.map_shape import MapData
from memory.common.refusals import Invalid
from memory.core.files import code_maps
from memory.models import Scope
from memory.wire import code_maps as wire
from memory.wire.review import review_items
from memory.wire.values import stated

routes = Routes("Code map")


def _joined(auth: object) -> object:
    is_names = isinstance(auth, list) and all(isinstance(name, str) for name in auth)
    return ", ".join(cast(list[str], auth)) if is_names else auth


def _name_alone(field: object) -> object:
    return field.get("name") if isinstance(field, dict) else field


Text = Annotated[str, stated(maxLength=MAP_TEXT_CHARS)]
DryRun = Annotated[bool, stated("Store nothing, and say what would happen. A `read` key is enough.")]
# Checked here too, so that a list past the limit is not validated to its end.
_BOUNDED = Field(max_length=MAP_ENTRIES, fail_fast=True)


class _Located(JsonBody):
    file: Text = ""
    line: Count | None = None


class GivenRoute(_Located):
    methods: Annotated[list[Text], Field(fail_fast=True)] = []
    path: Text
    auth: Annotated[Text, BeforeValidator(_joined, json_schema_input_type=str | list[str])] = ""


class GivenModel(_Located):
    name: Text
    fields: Annotated[list[Annotated[Text, BeforeValidator(_name_alone)]], _BOUNDED] = []


class GivenComponent(_Located):
    name: Text


class GivenMap(JsonBody):
    commit: Text = ""
    repository: Annotated[
        Text, stated("What was mapped. Without it, a map is known by its entries alone.")
    ] = ""
    routes: Annotated[list[GivenRoute], _BOUNDED] = []
    models: Annotated[list[GivenModel], _BOUNDED] = []
    components: Annotated[list[GivenComponent], _BOUNDED] = []
    warnings: Annotated[list[Text], _BOUNDED] = []
    dry_run: DryRun = False
    replace: Annotated[bool, stated("Store it even if it is empty, or of another repository.")] = False

    def data(self) -> MapData:
        """Refuses a body that is no map at all, which would otherwise empty the stored one."""
        if not self.model_fields_set & {"routes", "models", "components"}:
            raise Invalid("This is not a code map. Send at least one of: routes, models, components.")
        return cast(MapData, self.model_dump(exclude={"dry_run", "replace"}))


class MapOptions(Params):
    dry_run: DryRun = False


@routes.on("GET", "/code")
def list_code_maps(actor: Actor, scope: Scope) -> wire.MapList:
    return wire.MapList.of(maps=code_maps.list_maps(actor, scope))


@routes.on("GET", "/code/{repo}")
def get_code_map(actor: Actor, scope: Scope, repo: str) -> wire.MapReply:
    return wire.MapReply.of(code_maps.get_map(actor, scope, repo))


@routes.on("PUT", "/code/{repo}")
def replace_code_map(
    actor: Actor, scope: Scope, repo: str, body: GivenMap, query: Query[MapOptions]
) -> wire.MapWritten:
    """Takes what `carryover map --json` prints, and writes its four pages. Secrets are redacted."""
    dry_run = query.dry_run or body.dry_run
    mapped = code_maps.put_map(actor, scope, repo, body.data(), dry_run=dry_run, replace=body.replace)
    drift = review_items(actor, [(scope, item) for item in mapped.drift])
    return wire.MapWritten.of(mapped.code_map, changed=mapped.changed, warnings=mapped.warnings, drift=drift)


@routes.on("DELETE", "/code/{repo}")
def delete_code_map(actor: Actor, scope: Scope, repo: str) -> wire.MapDeleted:
    """Removes the map and its pages. A person can undo it in the dashboard's Activity."""
    code_maps.delete_map(actor, scope, repo)
    return wire.MapDeleted(deleted=True, repo=repo)
