"""Arguments that several tools take. Limits are in the words too, since some clients drop `maxLength`."""

from typing import Annotated

from pydantic import Field

from memory.rules.limits import CONTENT_CHARS, RUN_CHARS, TITLE_CHARS
from memory.rules.vocabulary import Category, Importance
from memory.wire.values import one_of, stated

_CATEGORIES = " ".join(f"{category}: {category.wording.purpose}." for category in Category)

Title = Annotated[
    str, stated(f"One line that names the fact, up to {TITLE_CHARS} characters.", maxLength=TITLE_CHARS)
]
Content = Annotated[
    str,
    stated(
        "One fact, with exact names and paths, clear to a reader who has not seen your task. "
        f"Up to {CONTENT_CHARS:,} characters; longer text is refused, and so are passwords and tokens.",
        maxLength=CONTENT_CHARS,
    ),
]
CategoryName = Annotated[str, one_of(Category, f"The kind of fact. {_CATEGORIES}")]
ImportanceName = Annotated[
    str, one_of(Importance, "When room is short, low gives way first. high is never pruned.")
]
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
