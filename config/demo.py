"""The example project of `carryover serve --demo`."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib import messages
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
from memory.core.runs.receipts import serve_briefing
from memory.models import Scope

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
]

RUN = "nightly-42"

NOTES = [
    "The cookie banner covers the Pay button on narrow screens until it is dismissed.",
    "Search ignores frame sizes written with a comma, such as 54,5.",
]


def add_example_project() -> None:
    """Adds the example project to the first admin's organization, unless it is already there."""
    membership = Membership.objects.filter(role=Role.ADMIN).order_by("created_at").first()
    if membership is None:
        return
    admin = for_member(membership, Door.SERVER)
    if visible_projects(admin).filter(short_id=SHORT_ID).exists():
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
    key, token = keys.create_key(admin, name="Example agent", project=scope.project)
    _run_agent(keys.authenticate(f"Bearer {token}", Door.SERVER), scope)
    keys.revoke_key(admin, key.pk)


def _run_agent(agent: Actor, scope: Scope) -> None:
    """Makes the calls that an agent would, so that the example has a run to show and items to review."""
    run: dict[str, Any] = {"run": RUN, "client": "claude-code"}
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
