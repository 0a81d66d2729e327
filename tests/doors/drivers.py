"""Each door, driven as its users drive it. A driver acts for a person, with their key if it needs one."""

import html

from django.test import Client

from tests.admin.helpers import LIST
from tests.api.client import Api
from tests.doors.cli_driver import Cli
from tests.doors.common import Reply, widest_token
from tests.doors.mcp_driver import Mcp


def _page(response):
    return Reply(response.status_code == 200, html.unescape(response.text), response.status_code)


class Web:
    def __init__(self, person, request):
        self.client = Client()
        self.client.force_login(person.user)

    def add(self, scope, **fields):
        place = f"p/{scope.project.short_id}/" if scope.project else ""
        path = f"/o/{scope.organization.short_id}/{place}memories/"
        return _page(self.client.post(path, fields, headers={"HX-Request": "true"}))


class Admin(Web):
    def add(self, scope, **fields):
        place = scope.project_id or scope.organization_id
        return _page(self.client.post(f"{LIST}add/", {"scope": place, **fields}, follow=True))


class Rest:
    def __init__(self, person, request):
        self.api = Api(widest_token(person))

    def add(self, scope, **fields):
        place = f"/projects/{scope.project_id}" if scope.project else "/organization"
        response = self.api.post(f"{place}/memories", fields)
        return Reply(response.status_code == 201, response.text, response.status_code)


DRIVERS = [Web, Admin, Rest, Mcp, Cli]
