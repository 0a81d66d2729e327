import json

from tests.cli.running import run
from tests.doors.common import Reply, widest_token


class Cli:
    needs_live_server = True

    def __init__(self, person, request):
        self.server = {"url": request.getfixturevalue("live_server").url, "key": widest_token(person)}

    def add(self, scope, **fields):
        place = ["--project", scope.project_id] if scope.project else ["--org"]
        result = run("memories", "create", *place, stdin=json.dumps(fields), **self.server)
        return Reply(result.exit_code == 0, result.output)
