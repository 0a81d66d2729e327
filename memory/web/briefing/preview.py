"""The Preview page: what a connected agent would get, step by step, for a prompt, files and a command."""

from typing import Any

from django import forms
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts.actor import Actor
from accounts.web.pages import page_or_body, render_page, submit
from memory.common import limits
from memory.common.globs import clean_path
from memory.common.origins import are_several
from memory.common.refusals import Invalid
from memory.core import visibility
from memory.core.access import with_inherited
from memory.core.briefing.checkouts import tracked_repositories
from memory.core.briefing.composing import budget_warnings
from memory.core.search.literal import matching_or_named
from memory.core.snapshot.current import current_snapshot
from memory.models import Scope
from memory.web.briefing.explaining import explain
from memory.web.briefing.run import PreviewRun

MOST_FILES = 10
MOST_ANSWERS = 5


def _text_field(label: str, example: str, rows: int = 0) -> forms.CharField:
    attributes = {"dir": "auto", "placeholder": example}
    widget = forms.Textarea({**attributes, "rows": rows}) if rows else forms.TextInput(attributes)
    return forms.CharField(label=label, required=False, max_length=limits.QUERY_CHARS, widget=widget)


class PreviewForm(forms.Form):
    prompt = _text_field("Prompt", "What someone types to the agent", rows=3)
    paths = _text_field("Files that it opens and edits, one a line", "src/checkout/cart.ts", rows=2)
    command = _text_field("Command that it then runs", "git commit -m 'Fix the cart'")
    client_reads_files = forms.BooleanField(required=False)
    memory = _text_field("Why was this not sent?", "A phrase from a memory, or its id")


# The prompt is accepted only by POST, because in a URL it would stay in logs and in the browser's history.
@sensitive_post_parameters()
@never_cache
def show(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    repositories = sorted(tracked_repositories(current_snapshot(with_inherited(actor, scope))))
    defaults = {"client_reads_files": True, "memory": request.GET.get("memory", "")}
    form = PreviewForm(request.POST if request.method == "POST" else defaults)
    # The field is made here, because its choices depend on the project.
    form.fields["repository"] = forms.ChoiceField(
        required=False, choices=[(name, name.partition("@")[0]) for name in repositories]
    )

    def play(*, repository: str, **values: Any) -> dict[str, Any]:
        return _play(actor, scope, repository=repository or next(iter(repositories), ""), **values)

    return render_page(
        request,
        page_or_body(request, "memory/preview.html"),
        **submit(form, play) or {},
        tab="briefing",
        form=form,
        has_checkout=bool(repositories),
        has_several_repositories=are_several(repositories),
        warnings=budget_warnings(actor, scope),
    )


def _play(
    actor: Actor, scope: Scope, *, prompt: str, paths: str, command: str, memory: str, **checkout: Any
) -> dict[str, Any]:
    files = list(dict.fromkeys(filter(None, (clean_path(line, "paths") for line in paths.splitlines()))))
    if len(files) > MOST_FILES:
        raise Invalid(f"A preview takes up to {MOST_FILES} files, and this has {len(files)}.", field="paths")
    run = PreviewRun(actor, scope, **checkout)
    if prompt:
        run.prompt(prompt.replace("\r\n", "\n"))
    for path in files:
        run.open_and_edit(path)
    if command:
        run.command(command)
    return {"run": run, "tokens": sum(step.tokens for step in run.steps), **_answers(run, memory)}


def _answers(run: PreviewRun, query: str) -> dict[str, Any]:
    if not query:
        return {}
    memories = visibility.listed_memories(run.actor, run.snapshot.scopes)
    titles_first = Case(When(title__icontains=query, then=0), default=1)
    found = matching_or_named(memories, query).order_by(titles_first, "status", "title")
    answers = [(memory, *explain(run, memory)) for memory in found[:MOST_ANSWERS]]
    return {"answers": answers, "more": found.count() - len(answers)}
