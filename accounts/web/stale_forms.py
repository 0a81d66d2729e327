"""Refuses a form if someone else changed its stored values after the page was loaded.

A form's `initial` holds the stored values. Each field is rendered with a hidden copy of its value, which
`submit` compares with what is stored when the form comes back. Views also pass `initial` to the write as
`seen`, which repeats the check under a lock. If `initial` is only a suggestion, set `edits_stored = False`.
"""

import json
from typing import Any

from django.forms import BaseForm, BoundField, FileField, PasswordInput
from django.http import QueryDict

PREFIX = "shown-"


def stored_value(field: BoundField) -> str | None:
    """Returns the field's stored value as JSON. None if it has none, or if the form has a `version` field."""
    form = field.form
    if not getattr(form, "edits_stored", True) or "version" in form.fields:
        return None
    if field.name not in form.initial or field.is_hidden or field.field.disabled:
        return None
    if isinstance(field.field, FileField) or isinstance(field.field.widget, PasswordInput):
        return None
    # `field.initial` is cached, so it would miss a change that `submit` makes to `form.initial`.
    stored = form.get_initial_for_field(field.field, field.name)
    return json.dumps(field.field.prepare_value(stored), default=str, ensure_ascii=False)


def refuse_if_stale(form: BaseForm) -> None:
    """Adds an error with the old and new value to each field that changed. Saving again then succeeds."""
    if not isinstance(form.data, QueryDict):
        return
    data, notes = form.data.copy(), {}
    for field in form:
        shown, stored = form.data.get(PREFIX + field.html_name), stored_value(field)
        if shown is None or stored is None:
            continue
        try:
            before, current = json.loads(shown), json.loads(stored)
        except (ValueError, RecursionError):
            continue
        if before == current or _was_submitted_as(field, current):
            continue
        change = (
            f"Changed from {_in_words(field, before)} to {_in_words(field, current)} while you were editing."
        )
        if _was_submitted_as(field, before):
            values = current if isinstance(current, list) else [current]
            data.setlist(field.html_name, [str(value) for value in values if value is not None])
            notes[field.name] = f"{change} The form now has the new value."
        else:
            notes[field.name] = f"{change} Saving again replaces it with {_in_words(field, field.data)}."
    if notes:
        form.data = data
        form.full_clean()
        form.add_error(
            None, "Not saved: someone changed this while you were editing. Check it, then save again."
        )
        for name, note in notes.items():
            form.add_error(name, note)


def _was_submitted_as(field: BoundField, value: Any) -> bool:
    if isinstance(field.data, str):
        return _text(field.data) == _text(value)
    return not field.field.has_changed(value, field.data)


def _text(value: Any) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _in_words(field: BoundField, value: Any) -> str:
    if field.widget_type == "checkbox":
        return "on" if value else "off"
    return f"“{_text(value)}”" if _text(value) else "nothing"
