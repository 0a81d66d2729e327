"""Refuses a form whose stored values changed after it was drawn.

A form's `initial` is what is stored. Each such field is drawn with a hidden copy of that value,
which `submit` compares with what is stored by then. The write gets `initial` as its `seen`,
to catch under its lock a change made since. A form whose `initial` is only a suggestion
sets `edits_stored = False`.
"""

import json
from typing import Any

from django.forms import BaseForm, BoundField, FileField, PasswordInput
from django.http import QueryDict

PREFIX = "shown-"


def stored_value(field: BoundField) -> str | None:
    """As JSON. None if the field edits nothing stored, or if the core checks the form's version."""
    form = field.form
    if not getattr(form, "edits_stored", True) or "version" in form.fields:
        return None
    if field.name not in form.initial or field.is_hidden or field.field.disabled:
        return None
    if isinstance(field.field, FileField) or isinstance(field.field.widget, PasswordInput):
        return None
    # Not `field.initial`, which is cached.
    stored = form.get_initial_for_field(field.field, field.name)
    return json.dumps(field.field.prepare_value(stored), default=str, ensure_ascii=False)


def refuse_if_stale(form: BaseForm) -> None:
    """Shows both values at each field that changed. Sending the form again is then a decision."""
    if not isinstance(form.data, QueryDict):
        return
    data, notes = form.data.copy(), {}
    for field in form:
        shown, stored = form.data.get(PREFIX + field.html_name), stored_value(field)
        if shown is None or stored is None:
            continue
        try:
            before, now = json.loads(shown), json.loads(stored)
        except (ValueError, RecursionError):
            continue
        if before == now or _holds(field, now):
            continue
        change = f"Changed from {_in_words(field, before)} to {_in_words(field, now)} while you were editing."
        if _holds(field, before):
            values = now if isinstance(now, list) else [now]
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


def _holds(field: BoundField, value: Any) -> bool:
    if isinstance(field.data, str):
        return _text(field.data) == _text(value)
    return not field.field.has_changed(value, field.data)


def _text(value: Any) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _in_words(field: BoundField, value: Any) -> str:
    if field.widget_type == "checkbox":
        return "on" if value else "off"
    return f"“{_text(value)}”" if _text(value) else "nothing"
