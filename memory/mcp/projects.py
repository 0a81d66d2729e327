from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.common.rights import Right
from memory.mcp.paging import Offset, Shape, list_page
from memory.mcp.tools import Effect, Tools
from memory.wire.projects import ProjectJson

tools = Tools()


@tools.add(Right.READ, Effect.READS)
def list_projects(actor: Actor, offset: Offset = 0) -> Shape:
    """List the projects that your key covers; each has a memory of its own. If there are several, pass the
    shortId of the one you are working on to the other tools as project_id."""
    return list_page("projects", visible_projects(actor), ProjectJson.of, offset=offset)
