"""Arguments that several tools take. Limits are in the words too, since some clients drop `maxLength`."""

from typing import Annotated

from pydantic import Field

from memory.common.limits import RUN_CHARS
from memory.wire.values import stated

MemoryRef = Annotated[str, stated("The memory's id, or its first 8 characters as the briefing shows them.")]
Run = Annotated[
    str,
    stated(
        f"A label by which people can find this run, such as a ticket or job. Up to {RUN_CHARS} characters.",
        maxLength=RUN_CHARS,
    ),
]
Version = Annotated[
    int, Field(ge=0, description="The version that you read. The write is refused if there is a newer one.")
]
