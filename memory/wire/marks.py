from typing import Annotated

from memory.core.briefing.material import Mark
from memory.wire.replies import Reply, at, via
from memory.wire.values import Id, stated


class Marked(Reply):
    marks: Annotated[
        list[str],
        stated(f"Why it is in doubt until a reviewer decides: {', '.join(Mark)}."),
        via(lambda marks: marks.kinds),
    ]
    conflicts_with: Annotated[
        list[Id],
        stated("With `conflict`: the first few that say otherwise."),
        at("marks"),
        via(lambda marks: marks.conflicts_with),
    ]
