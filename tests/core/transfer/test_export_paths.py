import csv
import io
import json

import pytest

from memory.common.origins import Origin
from memory.common.refusals import Invalid
from memory.core.memories import editing
from memory.core.review.decisions import decide
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, fake_token, new_scope


@pytest.fixture
def memory(admin, scope):
    memory = add_memory(admin, scope, paths=["old/"])
    memory = editing.edit_memory(admin, memory, paths=["web/", "*.vue"]).memory
    memory.origin = Origin("web/AGENTS.md", "Style", "ab" * 32, memory.repeat_key, "Forms", True)._asdict()
    memory.save()
    return memory


def test_paths_and_origin_travel_by_default(admin, scope, memory):
    [copy] = bring(admin, new_scope(admin), exported(admin, scope)).created
    assert (copy.paths, copy.origin) == (memory.paths, memory.origin)
    assert copy.revisions.get().paths == ["old/"]


def test_version_1_which_has_no_paths_doubles_nothing(admin, scope, memory):
    document = json.loads(exported(admin, scope)) | {"version": 1}
    [row] = document["memories"]
    del row["paths"], row["origin"], row["revisions"][0]["paths"]
    editing.edit_memory(admin, memory, content="Edited since")
    assert bring(admin, scope, document).created == []


def test_csv_and_markdown_show_paths(admin, scope, memory):
    [row] = csv.DictReader(io.StringIO(exported(admin, scope, "csv").decode()))
    assert row["paths"] == "web/\n*.vue"
    assert rb"for web/ \*.vue" in exported(admin, scope, "markdown")


def test_imported_paths_and_origins_are_screened(admin, scope, memory):
    document = json.loads(exported(admin, scope))
    [row] = document["memories"]
    row["paths"], row["origin"]["heading"] = [f"a/{fake_token()}"], fake_token()
    [copy] = bring(admin, new_scope(admin), document).created
    assert (copy.paths, copy.origin["heading"]) == (["a/[redacted]"], "[redacted]")
    row["paths"] = ["../up"]
    with pytest.raises(Invalid, match=r"memories\[0\]"):
        bring(admin, new_scope(admin), document)


def test_a_kept_pair_is_told_from_the_same_texts_for_other_paths(admin, scope):
    for folder in ("a/", "b/"):
        for port in (80, 81):
            add_memory(admin, scope, title="Port", content=f"It listens on port {port}", paths=[folder])
    decide(admin, [(scope, review_queue(admin, scope)[0])], Verdict.KEEP)
    target = new_scope(admin)
    bring(admin, target, exported(admin, scope))
    assert [item.subject.paths for item in review_queue(admin, target)] == [("b/",)]
