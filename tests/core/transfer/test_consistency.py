import json
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from memory.core.files import knowledge
from memory.core.memories import editing
from memory.core.transfer.export import exporting
from tests.core.transfer.helpers import exported
from tests.factories import add_memory


def test_an_export_holds_one_moment_and_keeps_no_writer_waiting(transactional_db, admin, scope, monkeypatch):
    knowledge.write_file(admin, scope, "rules.md", content="Deploy from main.")
    add_memory(admin, scope, content="Use pnpm.")
    readable_files = exporting.readable_files

    def move_the_rule_to_a_memory():
        try:
            editing.edit_memory(admin, scope.memories.get(), content="Use pnpm. Deploy from main.")
            knowledge.write_file(admin, scope, "rules.md", content="Be brief.")
        finally:
            connection.close()

    def readable_files_after_a_write(*args):
        with ThreadPoolExecutor() as other_thread:
            other_thread.submit(move_the_rule_to_a_memory).result()
        return readable_files(*args)

    with monkeypatch.context() as patch:
        patch.setattr(exporting, "readable_files", readable_files_after_a_write)
        during = json.loads(exported(admin, scope))

    def texts(export):
        return [row["content"] for row in export["memories"] + export["files"]]

    assert texts(during) == ["Use pnpm.", "Deploy from main."]
    assert texts(json.loads(exported(admin, scope))) == ["Use pnpm. Deploy from main.", "Be brief."]
