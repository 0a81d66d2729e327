"""What becomes of the expiries when two texts become one memory."""

import pytest

from memory.common.expiry import NEVER, written
from memory.core import undo
from memory.core.memories.notes import remember
from memory.core.review.decisions import decide
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from tests.clock import DAY, LATER_DAY
from tests.factories import add_memory

TEXT = "Clear the CDN cache after each deploy of version 15"
SAME, OTHER = TEXT.replace("each", "every"), TEXT.replace("15", "17")


@pytest.mark.parametrize(
    ("verdict", "text", "own", "theirs", "left"),
    [
        (Verdict.MERGE, SAME, DAY, NEVER, NEVER),
        (Verdict.MERGE, SAME, NEVER, DAY, NEVER),
        (Verdict.MERGE, SAME, DAY, LATER_DAY, LATER_DAY),
        (Verdict.USE_NOTE, OTHER, NEVER, DAY, DAY),
        (Verdict.USE_NOTE, OTHER, LATER_DAY, DAY, DAY),
        (Verdict.USE_NOTE, OTHER, DAY, NEVER, DAY),
        (Verdict.USE_NOTE, SAME, NEVER, DAY, NEVER),
        (Verdict.USE_NOTE, SAME, DAY, LATER_DAY, LATER_DAY),
    ],
)
def test_the_expiry_follows_the_text(reviewer, agent, scope, verdict, text, own, theirs, left):
    memory = add_memory(reviewer, scope, title="Cache", content=TEXT, expires_at=own)
    if verdict == Verdict.MERGE:
        add_memory(reviewer, scope, title="Cache", content=text, expires_at=theirs)
    else:
        remember(agent, scope, content=text, expires_at=theirs)
    outcome = decide(reviewer, organization_queue(reviewer), verdict)
    memory.refresh_from_db()
    assert (written(memory.expires_at), bool(outcome.remarks)) == (left, left != own)
    undo.undo(reviewer, str(outcome.batch))
    memory.refresh_from_db()
    assert written(memory.expires_at) == own
