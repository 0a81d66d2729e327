"""The example project of `carryover serve --demo`."""

import random
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse

from accounts import keys
from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.projects import visible_projects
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
from memory.models import DailySent, DailyUse, Event, Scope

NAME, SHORT_ID = "Example shop", "example-shop"

CONTEXT = """\
Example shop sells refurbished bicycles to commuters in the EU. A visitor picks a bike, reserves it for \
30 minutes and pays by card or invoice. Checkout matters most: every bike is one of a kind, so selling \
one twice is the worst thing that can happen."""

RULES = """\
- Test on staging only. Never place an order in production.
- Prices are whole cents, and always include VAT.
- Run `make check` before you propose a change."""

MEMORIES = [
    ("project", "low", "Release train", "Releases leave on Tuesdays and Thursdays at 10:00 UTC."),
    ("infra", "medium", "Staging resets nightly", "The staging database is rebuilt from seeds at 02:00 UTC."),
    ("terminology", "medium", "Hold", "A hold is the 30-minute reservation of a bike in somebody's cart."),
    (
        "user_preferences",
        "medium",
        "Test buyer",
        "Sign in as buyer@example.com; its password is in $BUYER_PW.",
    ),
    (
        "test_insights",
        "medium",
        "The payment frame is slow",
        "Wait for the card field to appear before typing. It can take five seconds on staging.",
    ),
    (
        "feedback",
        "high",
        "An emptied cart is not a bug",
        "The cart empties when its hold runs out. Look at the hold's timer before reporting lost items.",
    ),
    ("site_structure", "high", "Auth route", "Login is at /login. After it, buyers land on /account/orders."),
]

# Each of these rules is sent only to a run that touches a file matching its pattern.
SCOPED_RULES = [
    ("src/checkout/**", "Lock the bike before charging", "Call `reserve_bike()` before any payment call."),
    ("migrations/**", "Released migrations are final", "Never edit a released migration. Add a new one."),
    ("docs/legacy/**", "The old manual is frozen", "Do not update it. Write in the help centre."),
]

RUN = "nightly-42"
CLIENTS = ["claude-code", "codex", "cursor"]
BRANCHES = ["main", "fix-expired-holds", "invoice-vat", "frame-size-search"]
FILES = ["src/checkout/pay.py", "src/search/sizes.py", "migrations/0042_holds.py"]

NOTES = [
    "The cookie banner covers the Pay button on narrow screens until it is dismissed.",
    "Search ignores frame sizes written with a comma, such as 54,5.",
]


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
    knowledge.write_file(admin, scope, knowledge_paths.CONTEXT, content=CONTEXT)
    knowledge.write_file(admin, scope, knowledge_paths.RULES, content=RULES)
    for category, importance, title, content in MEMORIES:
        editing.create_memory(
            admin, scope, category=category, importance=importance, title=title, content=content
        )
    for pattern, title, content in SCOPED_RULES:
        editing.create_memory(
            admin, scope, category="project", importance="high", title=title, content=content, paths=[pattern]
        )
    # The token is thrown away, so nobody else can use this key.
    _, token = keys.create_key(admin, name="Example agent", project=scope.project)
    agent = keys.authenticate(f"Bearer {token}", Door.SERVER)
    lesson = notes.remember(agent, scope, content="Add packages with `uv add`.", commands=["pip install"])
    notes.approve(admin, [lesson.memory], "medium")
    _make_up_a_month(agent, scope)
    _run_agent(agent, scope)


def _make_up_a_month(agent: Actor, scope: Scope) -> None:
    """Serves one day's runs at a time, and then makes all that is recorded one day older."""
    chance, one_day = random.Random(0), timedelta(days=1)
    for age in reversed(range(1, limits.INSIGHT_DAYS)):
        for _ in range(chance.randint(0, 3) + (age < 15)):
            run: dict[str, Any] = {"run": str(uuid4()), "client": chance.choice(CLIENTS)}
            run |= {"repository": SHORT_ID, "branch": chance.choice(BRANCHES)}
            guards = serve_briefing(agent, scope, event=RunEvent.START, recall=True, **run).guards
            serve_recall(agent, scope, event=RunEvent.FILE, paths=[chance.choice(FILES)], **run)
            if chance.random() < 0.3:
                matched = {guard.id: guard.version for guard in guards if "pip install" in guard.commands}
                stop = serve_recall(agent, scope, event=RunEvent.COMMAND, matched=matched, **run)
                note_changed_commands(agent, scope, {str(stop.receipt_id): chance.random() < 0.8})
        for rows in (scope.memories, scope.receipts):
            rows.update(created_at=F("created_at") - one_day)
        scope.runs.update(started_at=F("started_at") - one_day, active_at=F("active_at") - one_day)
        for counts in (DailyUse.objects, DailySent.objects):
            counts.filter(scope=scope, day=first_day(1)).update(day=first_day(age + 1))


def _run_agent(agent: Actor, scope: Scope) -> None:
    """Makes the calls that an agent would, so that the example has a run to show and items to review."""
    run: dict[str, Any] = {"run": RUN, "client": "claude-code", "repository": SHORT_ID, "branch": "main"}
    serve_briefing(agent, scope, event=RunEvent.START, budget=limits.HOOK_BUDGET, recall=True, **run)
    serve_recall(agent, scope, event=RunEvent.FILE, paths=["src/checkout/pay.py"], **run)
    serve_recall(agent, scope, event=RunEvent.PROMPT, prompt="Edit the released migration for holds", **run)
    for note in NOTES:
        notes.remember(agent, scope, content=note, run=RUN)
    flags.flag_memory(
        agent,
        scope,
        reading.list_memories(agent, scope).get(title="Staging resets nightly").short_id,
        reason="The staging log shows the rebuild an hour later.",
        correction="The staging database is rebuilt from seeds at 03:00 UTC.",
        run=RUN,
    )
    report_finding(
        agent,
        scope,
        title="The invoice shows a price without VAT",
        detail="The cart says 499.00 and the invoice 419.33 for the same bike.",
        rule="Prices are whole cents, and always include VAT.",
        run=RUN,
    )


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
