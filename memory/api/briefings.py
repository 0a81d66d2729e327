"""The REST routes for the briefing and for recall."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import Field

from accounts.actor import Actor
from memory.api.routing import route
from memory.common.limits import (
    CLIENT_CHARS,
    LOADED_FILES,
    OMITTED_IDS,
    PATTERNS,
    QUERY_CHARS,
    RECALL_PATHS,
    RUN_CHARS,
    SEEN_ITEMS,
)
from memory.common.vocabulary import RunEvent
from memory.core.recall.serving import serve_recall
from memory.core.runs import receipts
from memory.models import Scope
from memory.wire.inputs import (
    JsonBody,
    Params,
)
from memory.wire.values import (
    Budget,
    Id,
    Ids,
    Reply,
    Run,
    Texts,
    at,
    doc,
    one_of,
    via,
)

Seen = Annotated[list[str], doc("Once the agent has the text, add these to the `seen` of the run's recalls.")]
Repository = Annotated[
    str, Field(max_length=QUERY_CHARS), doc("The names of the run's repository, with commas between.")
]


class GuardJson(Reply):
    id: str
    version: int
    commands: list[str]
    paths: list[str]


Guards = Annotated[list[GuardJson], doc("If `client` was given: the calls to stop once in this run.")]


class BriefingJson(Reply):
    text: str
    tokens: int
    budget: Annotated[Budget, at("plan.budget")]
    included: Annotated[Ids, at("plan.entries")]
    omitted: Annotated[
        Ids, doc(maxItems=OMITTED_IDS), at("plan.omitted"), via(lambda rows: rows[:OMITTED_IDS])
    ]
    omitted_count: Annotated[int, at("plan.omitted_count")]
    left_to_recall: Annotated[
        int, doc("With `recall`: how many memories and notes are left to it."), at("plan.elsewhere.left")
    ]
    cut: Annotated[bool, doc("A memory, a note or a part of a file did not fit."), at("plan.is_cut")]
    seen: Seen
    guards: Guards
    receipt_id: UUID | None
    warnings: list[str]


class RecallJson(Reply):
    text: Annotated[str, doc("Empty when nothing qualifies.")]
    tokens: int
    included: Annotated[list[Id], doc("The memories and notes of which it has all or a part.")]
    seen: Seen
    guards: Guards
    receipt_id: Annotated[UUID | None, doc("Null when the text is empty.")]
    warnings: list[str]


class BriefingOptions(Params):
    task: Annotated[str, doc("What the agent is about to do.", maxLength=QUERY_CHARS)] = ""
    budget: Budget | None = None
    grow: Annotated[
        bool,
        doc("Raise `budget`, up to the project's, until the context, instructions and high memories fit."),
    ] = False
    run: Run = ""
    repository: Repository = ""
    format: Literal["json", "markdown"] = "json"
    stable: Annotated[bool, doc("Leave out what agents change, such as notes. Leaves no receipt.")] = False
    recall: Annotated[bool, doc("The client uses recall, so memories with `paths` are left to that.")] = False


class FromHook(JsonBody):
    client: Annotated[str, doc("The client's name, for the run's page.", maxLength=CLIENT_CHARS)] = ""
    event: Annotated[str, one_of(RunEvent, "What made the client ask.")] | None = None
    parent: Annotated[str, doc("For a subagent: its parent's `run`.", maxLength=RUN_CHARS)] = ""
    branch: Annotated[
        str, Field(max_length=QUERY_CHARS), doc("The checkout's branch, for the run's name.")
    ] = ""
    loaded: Annotated[
        list[str],
        Field(max_length=LOADED_FILES, fail_fast=True),
        doc("The path and SHA-256 (with LF line ends) of each file that the client loads. `!` excludes one."),
    ] = []


class BriefingBody(FromHook, BriefingOptions):
    pass


class RecallBody(FromHook):
    run: Run
    repository: Repository = ""
    prompt: Annotated[
        str, doc(f"Its first and last {QUERY_CHARS // 2:,} characters count. It is not stored.")
    ] = ""
    paths: Annotated[
        Texts, doc("The files just opened, from the checkout's root.", maxItems=RECALL_PATHS)
    ] = []
    touched: Annotated[
        Texts, doc("The files that the run opened earlier. They are not stored.", maxItems=RECALL_PATHS)
    ] = []
    commands: Annotated[
        list[Annotated[str, Field(max_length=RUN_CHARS)]],
        Field(max_length=PATTERNS, fail_fast=True),
        doc("Asks only for the rules of commands that just ran, each as its program and subcommand."),
    ] = []
    passed: Annotated[
        Texts, doc("Asks only for the rules of the `guards`, by id, that match a command which just ran.")
    ] = []
    matched: Annotated[
        dict[str, int],
        doc("Asks only for the message of the `guards` that a call matches: id to version."),
    ] = {}
    changed: Annotated[
        dict[str, bool], doc("By a guard's `receiptId`: whether a different command ran afterwards.")
    ] = {}
    budget: Budget | None = None
    seen: Annotated[
        Texts | None,
        doc(
            "Every `seen` that this run has been given, in order. Without it, the run's receipts serve.",
            maxItems=SEEN_ITEMS,
        ),
    ] = None


@route("GET", "/briefing", also_gives=["text/markdown"])
def get_briefing(
    actor: Actor, scope: Scope, options: Query[BriefingOptions], is_head: bool
) -> BriefingJson | HttpResponse:
    """What an agent reads at the start of a run. `budget` defaults to the project's."""
    return _briefing(actor, scope, options, is_delivered=not is_head)


@route("POST", "/briefing", also_gives=["text/markdown"], only_reads=True)
def ask_for_briefing(actor: Actor, scope: Scope, body: BriefingBody) -> BriefingJson | HttpResponse:
    """Returns the briefing, taking a JSON body so that a long task fits. A `read` key is enough."""
    return _briefing(actor, scope, body)


@route("POST", "/recall", only_reads=True)
def recall(actor: Actor, scope: Scope, body: RecallBody) -> RecallJson:
    """Returns corrections, then the memories that match a prompt or files. A `read` key is enough."""
    return RecallJson.of(serve_recall(actor, scope, **body.given()))


def _briefing(
    actor: Actor, scope: Scope, options: BriefingOptions, is_delivered: bool = True
) -> BriefingJson | HttpResponse:
    briefing = receipts.serve_briefing(actor, scope, is_delivered=is_delivered, **options.given("format"))
    if options.format == "markdown":
        return HttpResponse(briefing.text, content_type="text/markdown; charset=utf-8")
    return BriefingJson.of(briefing)
