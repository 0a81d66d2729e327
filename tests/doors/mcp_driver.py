from tests.doors.common import Reply, widest_token
from tests.mcp.client import Agent


class Mcp:
    def __init__(self, person, request):
        self.agent = Agent(widest_token(person))

    def add(self, scope, **fields):
        if scope.project:
            return Reply(
                *self.agent.call("create_project_memory", project_id=str(scope.project_id), **fields)
            )
        named = {"kind": fields["category"], "title": fields["title"], "body": fields["content"]}
        return Reply(*self.agent.call("create_agent_memory", scope="organization", **named))
