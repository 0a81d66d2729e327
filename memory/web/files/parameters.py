"""Numbers in an address."""

from django.http import HttpRequest

from memory.common.refusals import Invalid

_MOST_DIGITS = 9


def number_in(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name)
    if not text:
        return None
    if not text.isdecimal() or len(text) > _MOST_DIGITS or int(text) < 1:
        raise Invalid(f"In the address, {name} must be a whole number from 1.", field=name)
    return int(text)
