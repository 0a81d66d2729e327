"""Refuses a form if someone else changed its stored values after the page was loaded.

A form's `initial` holds the stored values. Each field is rendered with a hidden copy of its value, which
`submit` compares with what is stored when the form comes back. Views also pass `initial` to the write as
`seen`, which repeats the check under a lock.
"""

import json
from typing import Any

from django.forms import BaseForm, BoundField
from django.http import QueryDict

PREFIX = "shown-"


def stored_value(field: BoundField) -> str | None:
    """Returns the field's stored value as JSON. None if it has none, or if the form has a `version` field."""
    form = field.form
    if "version" in form.fields or field.name not in form.initial or field.is_hidden or field.field.disabled:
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
            # This user left the field alone, so the form takes the other person's value.
            data[field.html_name] = _text(current)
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
