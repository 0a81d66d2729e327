"""Each door, driven as its users drive it. A driver acts for a person, with their key if it needs one."""

import html
from functools import partialmethod

from django.test import Client

from memory.core.memories.fields import as_text, fields_of
from tests.admin.helpers import LIST, stored, url
from tests.api.client import Api
from tests.doors.cli_driver import Cli
from tests.doors.common import Reply, as_sent, widest_token
from tests.doors.mcp_driver import Mcp


def _page(response):
    return Reply(response.status_code == 200, html.unescape(response.text), response.status_code)


def _filled_in(memory, changes):
    """A form sends every field, as it was when the form was opened."""
    return _typed({**fields_of(memory), "version": memory.version, **changes})


def _typed(fields):
    typed = {
        name: as_text(value) if name in ("paths", "commands") else value for name, value in fields.items()
    }
    return typed | {"expires_at": fields.get("expires_at") or ""}


class Web:
    def __init__(self, person, request):
        self.client = Client()
        self.client.force_login(person.user)

    def add(self, scope, **fields):
        return self._post(scope, "", _typed(fields))

    def edit(self, memory, **fields):
        return self._post(memory.scope, f"{memory.pk}/edit/", _filled_in(memory, fields))

    def _press(self, button, memory):
        return self._post(memory.scope, f"{memory.pk}/{button}/", {})

    archive = partialmethod(_press, "archive")
    restore = partialmethod(_press, "restore")
    delete = partialmethod(_press, "delete")

    def _post(self, scope, page, data):
        place = f"p/{scope.project.short_id}/" if scope.project else ""
        path = f"/o/{scope.organization.short_id}/{place}memories/{page}"
        return _page(self.client.post(path, data, headers={"HX-Request": "true"}))


class Admin(Web):
    def add(self, scope, **fields):
        place = scope.project_id or scope.organization_id
        return _page(self.client.post(f"{LIST}add/", {"scope": place, **_typed(fields)}, follow=True))

    def edit(self, memory, **fields):
        return _page(self.client.post(url(memory), _filled_in(memory, fields), follow=True))

    def _act(self, action, memory):
        chosen = {"action": action, "_selected_action": memory.pk}
        address = f"{LIST}?status={stored(memory).status}"
        page = self.client.post(address, chosen, follow=True)
        if agreed := page.context.get("agreed"):
            page = self.client.post(address, {**chosen, "agreed": agreed}, follow=True)
        reply = _page(page)
        # A refused action leads back to the list too, with a message.
        return Reply(False, reply.text) if "Nothing was changed." in reply.text else reply

    archive = partialmethod(_act, "archive")
    restore = partialmethod(_act, "restore")
    delete = partialmethod(_act, "delete")


class Rest:
    def __init__(self, person, request):
        self.api = Api(widest_token(person))

    def add(self, scope, **fields):
        return self._call("POST", scope, "", as_sent(fields), success=201)

    def edit(self, memory, **fields):
        return self._call("PATCH", memory.scope, f"/{memory.pk}", as_sent(fields))

    archive = partialmethod(edit, status="archived")
    restore = partialmethod(edit, status="active")

    def delete(self, memory):
        return self._call("DELETE", memory.scope, f"/{memory.pk}")

    def _call(self, method, scope, path, body=b"", success=200):
        place = f"/projects/{scope.project_id}" if scope.project else "/organization"
        response = self.api.call(method, f"{place}/memories{path}", body)
        return Reply(response.status_code == success, response.text, response.status_code)


DRIVERS = [Web, Admin, Rest, Mcp, Cli]
