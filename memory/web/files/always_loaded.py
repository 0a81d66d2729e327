"""The pages of the files that open every briefing."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.core.access import organization_scope
from memory.core.files.knowledge import get_file
from memory.models import Scope
from memory.web.files.editor import edit_file
from memory.web.scopes import in_scope

_CONTEXT_EXAMPLE = """\
For example:

We sell refurbished bikes online, to buyers in the EU.

Buyers can order without an account. Staff manage stock under /manage.

Checkout matters most: a lost order costs more than any other bug.

A bike is held for 15 minutes once it is in a basket."""

_PROJECT_RULES_EXAMPLE = """\
For example:

- Test on staging. Never place an order in production.
- Run the linter and the tests before you open a pull request.
- Ask before you change a database migration that has been released.
- Report a price that differs between basket and invoice as a bug."""

_ORGANIZATION_RULES_EXAMPLE = """\
For example:

- Never copy customer data into a log, a ticket or a test.
- Open a pull request for every change. Do not push to main.
- Ask before you add a dependency."""


@in_scope
def context(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page = {"tab": "context", "label": "Project context", "placeholder": _CONTEXT_EXAMPLE}
    return edit_file(request, actor, scope, knowledge_paths.CONTEXT, "memory/context.html", page)


@in_scope
def instructions(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page: dict[str, Any] = {"tab": "instructions"}
    if scope.is_organization:
        page |= {"label": "Organization instructions", "placeholder": _ORGANIZATION_RULES_EXAMPLE}
    else:
        page |= {"label": "Agent instructions", "placeholder": _PROJECT_RULES_EXAMPLE}
        page["inherited"] = get_file(actor, organization_scope(actor), knowledge_paths.RULES)
    return edit_file(request, actor, scope, knowledge_paths.RULES, "memory/instructions.html", page)
