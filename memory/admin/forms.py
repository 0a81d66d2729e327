"""The add and merge forms. They carry what was typed; the core checks it."""

from typing import Any

from django import forms

from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.core.access import organization_scope, project_scope
from memory.core.memories import editing
from memory.core.memories.outcomes import Outcome
from memory.core.review import decisions
from memory.models import Memory
from memory.web.memories.forms import MemoryForm


class AddForm(MemoryForm):
    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        self.actor = actor
        # By id, so that a form left open cannot write to an organization that was switched to since.
        places = [(str(project.pk), project.name) for project in visible_projects(actor)]
        places.append((str(actor.organization.pk), f"{actor.organization} (every project)"))
        self.fields["scope"] = forms.ChoiceField(choices=places)
        self.order_fields(["scope"])

    def write(self, **values: Any) -> Outcome:
        place = values.pop("scope")
        whole = place == str(self.actor.organization.pk)
        scope = organization_scope(self.actor) if whole else project_scope(self.actor, place)
        return editing.create_memory(self.actor, scope, **values)


class MergeForm(forms.Form):
    def __init__(self, actor: Actor, data: Any, chosen: list[Memory]) -> None:
        super().__init__(data)
        self.actor, self.chosen = actor, chosen
        self.fields["kept"] = forms.ChoiceField(
            choices=[(memory.pk.hex, memory.title) for memory in chosen],
            error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these to keep."),
        )

    def merge(self, kept: str, *, dry_run: bool = False) -> Outcome:
        kept_first = sorted(self.chosen, key=lambda memory: memory.pk.hex != kept)
        return decisions.merge(self.actor, kept_first, dry_run=dry_run)
