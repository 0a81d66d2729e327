"""The example project of `carryover serve --demo`."""

import random
import tomllib
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse

from accounts import keys
from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.projects import visible_projects
from accounts.users import create_user
from memory.common import knowledge_paths, limits
from memory.common.rights import Role
from memory.common.vocabulary import RunEvent
from memory.core import settings
from memory.core.files import knowledge
from memory.core.findings.reports import report_finding
from memory.core.memories import editing, notes, reading
from memory.core.recall.serving import serve_recall
from memory.core.review import flags
from memory.core.runs.counting import first_day
from memory.core.runs.receipts import note_changed_commands, serve_briefing
from memory.core.transfer.importing.imports import ImportRequest, run_import
from memory.formats.imports.sources import Upload
from memory.models import DailySent, DailyUse, Event, Scope

NAME, SHORT_ID = "Example shop", "example-shop"
RUN = "nightly-42"
CLIENTS = ["claude-code", "codex", "cursor"]
# What the hook asks for at the start of a run.
START: dict[str, Any] = {"event": RunEvent.START, "budget": limits.HOOK_BUDGET, "recall": True}


def add_example_project() -> None:
    """Adds the example project to the first admin's organization, unless it was added before."""
    membership = Membership.objects.filter(role=Role.ADMIN).order_by("created_at").first()
    if membership is None:
        return
    admin = for_member(membership, Door.SERVER)
    # Activity keeps the project's creation, so an example that somebody has deleted stays deleted.
    added = Event.objects.filter(subject="project", door=Door.SERVER, after__called=NAME)
    if added.exists() or visible_projects(admin).filter(Q(short_id=SHORT_ID) | Q(name__iexact=NAME)).exists():
        return
    scope = settings.create_project(admin, name=NAME, description="Made-up facts to try Carryover with.")
    example = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    knowledge.write_file(admin, scope, knowledge_paths.CONTEXT, content=example["context"])
    knowledge.write_file(admin, scope, knowledge_paths.RULES, content=example["rules"])
    uploads = [Upload(path, text.encode()) for path, text in example["files"].items()]
    run_import(admin, scope, ImportRequest(uploads, checkout=True, move=True))
    for fields in example["memories"]:
        editing.create_memory(admin, scope, **fields)
    agents = [_add_member(scope, member["name"]) for member in example["members"]]
    lesson = notes.remember(agents[0], scope, content="Add packages with `uv add`.", commands=["pip install"])
    notes.approve(admin, [lesson.memory], "medium")
    _make_up_a_month(agents, scope, example["tasks"])
    for agent, member in zip(agents, example["members"], strict=True):
        notes.remember(agent, scope, **member["note"])
    _run_agent(agents[-1], scope, example)


def _add_member(scope: Scope, name: str) -> Actor:
    """Returns a new member's agent. Nobody can act as either: there is no password, mailbox or kept token."""
    user = create_user(email=f"{uuid4().hex[:8]}@example.invalid", password=None, name=name)
    member = Membership.objects.create(organization=scope.organization, user=user, role=Role.MEMBER)
    _, token = keys.create_key(for_member(member, Door.SERVER), name=name, project=scope.project)
    return keys.authenticate(f"Bearer {token}", Door.SERVER)


def _make_up_a_month(agents: list[Actor], scope: Scope, tasks: list[dict[str, Any]]) -> None:
    """Serves one day's runs at a time, and then makes all that is recorded one day older."""
    chance, one_day = random.Random(0), timedelta(days=1)
    for age in reversed(range(1, limits.INSIGHT_DAYS)):
        is_weekend = first_day(age + 1).weekday() > 4
        for _ in range(1 if is_weekend else chance.randint(2, 4) + 2 * (age < 15)):
            agent, task = chance.choice(agents), chance.choice(tasks)
            run: dict[str, Any] = {"run": str(uuid4()), "client": chance.choice(CLIENTS)}
            run |= {"repository": SHORT_ID, "branch": task["branch"]}
            guards = serve_briefing(agent, scope, **START, **run).guards
            serve_recall(agent, scope, event=RunEvent.PROMPT, prompt=task["prompt"], **run)
            serve_recall(agent, scope, event=RunEvent.FILE, paths=task["paths"], **run)
            if chance.random() < 0.2:
                matched = {guard.id: guard.version for guard in guards if "pip install" in guard.commands}
                stop = serve_recall(agent, scope, event=RunEvent.COMMAND, matched=matched, **run)
                note_changed_commands(agent, scope, {str(stop.receipt_id): chance.random() < 0.8})
        for rows in (scope.memories, scope.receipts):
            rows.update(created_at=F("created_at") - one_day)
        scope.runs.update(started_at=F("started_at") - one_day, active_at=F("active_at") - one_day)
        for counts in (DailyUse.objects, DailySent.objects):
            counts.filter(scope=scope, day=first_day(1)).update(day=first_day(age + 1))


def _run_agent(agent: Actor, scope: Scope, example: dict[str, Any]) -> None:
    """Makes the calls that an agent would, so that the example has a run to show and items to review."""
    run: dict[str, Any] = {"run": RUN, "client": "claude-code", "repository": SHORT_ID, "branch": "main"}
    serve_briefing(agent, scope, **START, **run)
    serve_recall(agent, scope, event=RunEvent.FILE, paths=["src/checkout/pay.py"], **run)
    serve_recall(agent, scope, event=RunEvent.PROMPT, prompt="Edit the released migration for holds", **run)
    outdated = reading.list_memories(agent, scope).get(title="Staging resets nightly")
    flags.flag_memory(agent, scope, outdated.short_id, run=RUN, **example["flag"])
    report_finding(agent, scope, run=RUN, **example["finding"])


def after_setup(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        match = request.resolver_match
        if request.method == "POST" and match and match.view_name == "accounts:setup":
            add_example_project()
            if request.user.is_authenticated and response.status_code == HTTPStatus.FOUND:
                messages.success(request, f"For a project that is in use, switch to {NAME} in the top bar.")
        return response

    return middleware
