from functools import partialmethod

from tests.doors.common import Reply, widest_token
from tests.mcp.client import Agent

# What the *_agent_memory tools call these fields.
NAMES = {"category": "kind", "content": "body"}


class Mcp:
    def __init__(self, person, request):
        self.agent = Agent(widest_token(person))

    def add(self, scope, **fields):
        if scope.project:
            return self._call("create_project_memory", project_id=str(scope.project_id), **fields)
        named = {"kind": fields["category"], "title": fields["title"], "body": fields["content"]}
        return self._call("create_agent_memory", scope="organization", **named)

    def edit(self, memory, **fields):
        named = {NAMES.get(name, name): value for name, value in fields.items()}
        return self._call("update_agent_memory", id=str(memory.pk), **named)

    archive = partialmethod(edit, status="archived")
    restore = partialmethod(edit, status="active")

    def delete(self, memory):
        if project_id := memory.scope.project_id:
            return self._call("delete_project_memory", project_id=str(project_id), id=str(memory.pk))
        return self._call("delete_agent_memory", id=str(memory.pk))

    def _call(self, tool, **arguments):
        return Reply(*self.agent.call(tool, **arguments))
