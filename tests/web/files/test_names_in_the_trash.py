import pytest

from memory.core.files import knowledge
from memory.core.files.documents import upload_document

WAYS = {
    "save": lambda *where: knowledge.write_file(*where, "imported/a.md", content="New", version=0),
    "append": lambda *where: knowledge.write_file(*where, "imported/a.md", content="New", append=True),
    "upload": lambda *where: upload_document(*where, "a.md", b"New"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_write_says_where_the_deleted_text_went(member, scope, way):
    knowledge.write_file(member, scope, "imported/a.md", content="Old")
    knowledge.delete_file(member, scope, "imported/a.md")
    assert "the deleted text is version 1" in WAYS[way](member, scope).warnings[0]
    assert knowledge.get_file_revision(member, scope, "imported/a.md", 1).content == "Old"


def test_the_editor_says_so_before_and_after_saving(client, member, scope):
    knowledge.write_file(member, scope, "notes/a.md", content="Old")
    knowledge.delete_file(member, scope, "notes/a.md")
    client.force_login(member.user)
    url = "/o/acme/p/shop/knowledge/edit/notes/a.md"
    assert "Saving takes its place" in client.get(url).text
    saved = client.post(url, {"content": "New", "version": 0}).text
    assert "was in the trash" in saved
    assert "Saving takes its place" not in saved
