from typing import Annotated

from pydantic import Field

from accounts.actor import Actor
from memory.api.inputs import JsonBody
from memory.api.routing import Routes
from memory.common.checkout_names import NameKind
from memory.common.knowledge_paths import NAME_CHARS
from memory.common.limits import LOST_NAMES
from memory.core.files import drift_reports
from memory.models import Scope
from memory.wire import drift as wire
from memory.wire.values import one_of, stated

routes = Routes("Drift")


class GivenName(JsonBody):
    text: Annotated[str, stated("The `id` of a text. One that is no longer listed is passed over.")]
    kind: Annotated[str, one_of(NameKind)]
    name: Annotated[str, stated("A path runs from the checkout's root.")]
    written: Annotated[str, stated("As the text spells it.")]
    in_paths: Annotated[bool, stated("It is one of the memory's `paths`.")] = False
    renamed_to: str = ""
    rewritten: Annotated[str, stated("What a correction puts in the place of `written`.")] = ""


class DriftReport(JsonBody):
    first_commit: Annotated[
        str,
        stated(
            "The hash that tells this repository from the project's others.",
            pattern=drift_reports.COMMIT_HASH,
        ),
    ]
    repo: Annotated[str, stated("What reviewers see it called.", minLength=1, maxLength=NAME_CHARS)]
    partial: Annotated[bool, stated("Only part of the history was read, so withdraw nothing.")] = False
    names: Annotated[list[GivenName], Field(max_length=LOST_NAMES, fail_fast=True)]


@routes.on("GET", "/drift/texts")
def list_texts_to_check(actor: Actor, scope: Scope) -> wire.TextList:
    """The always-loaded files, memories and notes that this key may read, for `carryover check`."""
    return wire.TextList.of(texts=drift_reports.texts_to_check(actor, scope))


@routes.on("POST", "/drift")
def report_drift(actor: Actor, scope: Scope, body: DriftReport) -> wire.DriftReported:
    """Queues names that a checkout has lost, and withdraws the repository's earlier ones."""
    return wire.DriftReported.of(drift_reports.report(actor, scope, **body.model_dump()))
