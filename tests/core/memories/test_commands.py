import json

import pytest

from memory.common.inputs import clean_commands
from memory.common.refusals import Invalid
from memory.core.memories import editing, notes
from memory.core.review import decisions
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from memory.core.undo import undo
from tests.admin.helpers import stored
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, fake_token, new_scope

TEXT = "Install packages with uv, never with pip."


def test_patterns_are_tidied():
    given = [" pip   install", "", "pip install", "sudo", "./deploy.sh", 'psql * "DROP *"']
    assert clean_commands(given) == ["pip install", "sudo", "./deploy.sh", 'psql * "DROP *"']


@pytest.mark.parametrize(
    "patterns", [["*"], ["a && b"], ["cat > a"], ["a" * 201], list("abcdefghijklmnopqrstu")]
)
def test_useless_and_oversized_patterns_are_refused(patterns):
    with pytest.raises(Invalid):
        clean_commands(patterns)


def test_a_merge_keeps_all_commands_and_can_be_undone(admin, scope):
    first, second = (
        add_memory(admin, scope, title="uv", content=TEXT, commands=[c]) for c in ("pip", "pip3")
    )
    assert [item.reason for item in review_queue(admin, scope)] == ["duplicate"]
    merged = decisions.merge(admin, [first, second])
    assert stored(first).commands == ["pip", "pip3"]
    undo(admin, str(merged.batch))
    assert stored(first).commands == ["pip"]


def test_a_note_that_adds_a_command_is_no_repeat_and_hands_it_to_the_memory(admin, agent, scope):
    memory = add_memory(admin, scope, title=TEXT, content=TEXT, commands=["pip"])
    assert notes.remember(agent, scope, content=TEXT, commands=["pip"]).duplicate
    assert not notes.remember(agent, scope, content=TEXT, commands=["pip3"]).duplicate
    [item] = review_queue(admin, scope)
    decisions.decide(admin, [(scope, item)], Verdict.USE_NOTE)
    assert stored(memory).commands == ["pip", "pip3"]


def test_commands_travel_in_the_export(admin, scope):
    editing.edit_memory(admin, add_memory(admin, scope, commands=["old"]), commands=["pip install", "rm *"])
    [copy] = bring(admin, new_scope(admin), exported(admin, scope)).created
    assert (copy.commands, copy.revisions.get().commands) == (["pip install", "rm *"], ["old"])
    assert bring(admin, scope, exported(admin, scope)).created == []
    other = new_scope(admin)
    run_import(admin, other, ImportRequest([Upload("a.csv", exported(admin, scope, "csv"))]))
    assert other.memories.get().commands == copy.commands


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("uv.md", f"---\ncommands:\n  - pip install\n  - 'COMMAND'\n---\n# Packages\n{TEXT}\n"),
        ("uv.json", json.dumps([{"title": "uv", "content": TEXT, "commands": ["pip install", "COMMAND"]}])),
    ],
)
def test_an_import_reads_commands_redacts_them_and_follows_a_change(admin, scope, name, text):
    token = fake_token()
    for command, kept in [(f"login {token}", "login [redacted]"), ("rm *", "rm *")]:
        run_import(admin, scope, ImportRequest([Upload(name, text.replace("COMMAND", command).encode())]))
        assert scope.memories.get().commands == ["pip install", kept]
