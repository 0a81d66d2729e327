"""A file's earlier versions go into the export without the lines that they repeat."""

import json

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from memory.common.refusals import Invalid, TooLarge
from memory.core.files import knowledge
from memory.formats.export.history import to_pieces
from memory.models import FileRevision
from tests.core.transfer.helpers import bring, exported
from tests.factories import new_scope

LINES = st.lists(st.sampled_from(["\n", "a\r", "😀" * 20 + "\n", "é" * 16, "A line that is long enough\n"]))


def history(scope):
    return sorted(
        FileRevision.objects.filter(file__scope=scope).values_list("file__path", "version", "content")
    )


def append(actor, scope, path, times):
    for number in range(times):
        knowledge.write_file(actor, scope, path, content=f"Run {number} saw: " + "slow é " * 42, append=True)


@given(LINES.map("".join), LINES.map("".join))
def test_pieces_make_up_the_text(text, before):
    pieces = to_pieces(text, before)
    assert "".join(piece if isinstance(piece, str) else before[slice(*piece)] for piece in pieces) == text


def test_many_appends_export_small_and_import_whole(admin, agent, scope):
    for path in ("api.md", "ui.md", "notes/a.md", "notes/b.md"):
        append(agent, scope, path, 200)
    data = exported(admin, scope)
    assert sum(len(content) for _, _, content in history(scope)) > 15_000_000
    assert len(data) < 1_000_000
    bring(admin, target := new_scope(admin), data)
    assert history(target) == history(scope)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"pieces": [[0, 100_000]]}, "outside the version before"),
        ({"pieces": [[-5, 3]]}, "outside the version before"),
        ({"pieces": [[0, 300]] * 10_000}, "longer text than any file"),
        ({"pieces": []}, "either content or pieces"),
        ({"content": "Both"}, "either content or pieces"),
    ],
)
def test_bad_pieces_are_named(admin, scope, fields, cause):
    append(admin, scope, "api.md", 4)
    document = json.loads(exported(admin, scope))
    document["files"][0]["revisions"][2] |= fields
    with pytest.raises(Invalid, match=rf"files\[0\].revisions\[2\]: .*{cause}"):
        bring(admin, new_scope(admin), document)


@pytest.mark.parametrize("limit", ["export.history.IMPORT_HISTORY_CHARS", "uploads.IMPORT_VALUES"])
def test_what_is_too_large_to_upload_loads_on_the_server(admin, scope, monkeypatch, tmp_path, limit):
    append(admin, scope, "api.md", 4)
    (file := tmp_path / "shop.json").write_bytes(exported(admin, scope))
    monkeypatch.setattr(f"memory.formats.{limit}", 10)
    target = new_scope(admin)
    with pytest.raises(TooLarge, match="load_export"):
        bring(admin, target, file.read_bytes())
    call_command("load_export", file, email=admin.user.email, org="acme", project=target.project.short_id)
    assert history(target) == history(scope)
