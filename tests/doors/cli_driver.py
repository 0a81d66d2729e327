import json
from functools import partialmethod

from tests.client.commands.running import run
from tests.doors.common import Reply, as_sent, widest_token


class Cli:
    needs_live_server = True

    def __init__(self, person, request):
        self.server = {"url": request.getfixturevalue("live_server").url, "key": widest_token(person)}

    def add(self, scope, **fields):
        return self._run(scope, "create", stdin=json.dumps(as_sent(fields)))

    def edit(self, memory, paths=None, commands=None, **fields):
        flags = [f"--{name.removesuffix('_at')}={value}" for name, value in fields.items()]
        if paths is not None:
            flags += [f"--path={pattern}" for pattern in paths] or ["--everywhere"]
        if commands is not None:
            flags += [f"--command={pattern}" for pattern in commands] or ["--no-commands"]
        return self._run(memory.scope, "update", memory.short_id, *flags)

    def _on(self, command, memory):
        return self._run(memory.scope, command, memory.short_id)

    archive = partialmethod(_on, "archive")
    restore = partialmethod(_on, "restore")
    delete = partialmethod(_on, "delete")

    def _run(self, scope, *arguments, **more):
        place = ["--project", scope.project_id] if scope.project else ["--org"]
        result = run("memories", *arguments, *place, **more, **self.server)
        return Reply(result.exit_code == 0, result.output)
