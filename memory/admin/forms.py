"""The add, edit and merge forms. They carry what was typed; the core checks it."""

from typing import Any

from django import forms

from accounts.actor import Actor
from accounts.models import choices
from accounts.projects import visible_projects
from accounts.refusals import Refusal, SecretFound, StaleEdit
from accounts.web.pages import add_refusal
from memory.core.access import organization_scope, project_scope
from memory.core.memories import editing
from memory.core.memories.outcomes import Outcome
from memory.core.review import decisions
from memory.models import Memory
from memory.rules.limits import CONTENT_CHARS, TITLE_CHARS
from memory.rules.vocabulary import Category, Importance


class MemoryForm(forms.Form):
    category = forms.ChoiceField(
        choices=[(category.value, category.wording.label) for category in Category],
        initial=Category.PROJECT.value,
    )
    importance = forms.ChoiceField(choices=choices(Importance), initial=Importance.MEDIUM.value)
    title = forms.CharField(help_text=f"One line of up to {TITLE_CHARS} characters.")
    content = forms.CharField(
        widget=forms.Textarea, help_text=f"One fact, in up to {CONTENT_CHARS:,} characters. No secrets."
    )
    not_secret = forms.BooleanField(label="This is not a secret", required=False, widget=forms.HiddenInput)

    # What the last `submit` ran into.
    refusal: Refusal | None = None

    def __init__(self, actor: Actor, data: Any, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.actor = actor

    def write(self, **values: Any) -> Outcome:
        raise NotImplementedError

    def submit(self) -> Outcome | None:
        """None means that the form has to be shown (again)."""
        try:
            if self.is_valid():
                return self.write(**self.cleaned_data)
        except Refusal as refusal:
            self.refusal = refusal
            add_refusal(self, refusal)
        if isinstance(self.refusal, SecretFound) or self.data.get("not_secret"):
            self.fields["not_secret"].widget = forms.CheckboxInput()
        return None


class AddForm(MemoryForm):
    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(actor, data)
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


class EditForm(MemoryForm):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, actor: Actor, data: Any, memory: Memory) -> None:
        stored = {name: getattr(memory, name) for name in self.base_fields if name != "not_secret"}
        super().__init__(actor, data, initial=stored)
        self.memory = memory

    def write(self, **values: Any) -> Outcome:
        try:
            return editing.edit_memory(self.actor, self.memory, **values)
        except StaleEdit as stale:
            # Both texts are shown now, so saving again is a decision.
            self.data = {**dict(self.data.items()), "version": stale.version}
            raise


class MergeForm(forms.Form):
    def __init__(self, actor: Actor, data: Any, chosen: list[Memory]) -> None:
        super().__init__(data)
        self.actor, self.chosen = actor, chosen
        self.fields["kept"] = forms.ChoiceField(
            choices=[(memory.pk.hex, memory.title) for memory in chosen],
            error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these to keep."),
        )

    def submit(self) -> Outcome | None:
        """None means that the form has to be shown (again)."""
        if not self.is_valid():
            return None
        kept_first = sorted(self.chosen, key=lambda memory: memory.pk.hex != self.cleaned_data["kept"])
        try:
            return decisions.merge(self.actor, kept_first)
        except Refusal as refusal:
            add_refusal(self, refusal)
            return None
