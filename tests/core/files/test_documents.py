import pytest

from accounts.refusals import Forbidden, Invalid, NotFound, TooLarge
from memory.core.files import knowledge
from memory.core.files.documents import upload_document
from memory.rules import limits
from tests.factories import fake_token


def test_the_same_name_makes_a_version_and_keeps_the_switch(admin, scope):
    first = upload_document(admin, scope, "specs/Refund policy.md", b"30 days")
    path = first.file.path
    assert (path, first.warnings) == ("imported/Refund-policy.md", [])
    knowledge.set_rules_source(admin, scope, path, on=True)

    second = upload_document(admin, scope, "Refund policy.txt", b"14 days")
    assert (second.file.version, second.file.rules_source) == (2, True)
    assert "version 2" in second.warnings[0]
    assert "still a source of rules" in second.warnings[0]
    assert knowledge.get_file_revision(admin, scope, path, 1).content == "30 days"

    same = upload_document(admin, scope, "Refund policy.txt", b"14 days")
    assert same.file.version == 2
    assert "nothing changed" in same.warnings[0]


def test_secrets_are_redacted_and_reported(admin, scope):
    written = upload_document(admin, scope, "a.md", f"Sign in\n{fake_token()}\n".encode() * 102)
    assert written.file.content.count("[redacted]") == 102
    assert "line 2" in written.warnings[0]
    assert written.warnings[100:] == ["Further secrets redacted from the document: 2."]
    assert fake_token() not in upload_document(admin, scope, f"{fake_token()}.md", b"Text").file.path


@pytest.mark.parametrize("name", ["../rules.md", "a\\..\\b.md", "", "a\0.md", "a" * 300 + ".md", "a.exe"])
def test_a_bad_name_stores_nothing(admin, scope, name):
    with pytest.raises(Invalid) as refusal:
        upload_document(admin, scope, name, b"Text")
    assert refusal.value.field == "file"
    assert not scope.files.exists()


def test_an_upload_past_the_limit_is_refused(admin, scope):
    with pytest.raises(TooLarge, match="20 MiB"):
        upload_document(admin, scope, "a.pdf", bytes(limits.UPLOAD_BYTES + 1))


def test_only_a_writer_uploads_and_only_to_a_project(admin, agent, scope, org_scope):
    with pytest.raises(Forbidden):
        upload_document(agent, scope, "a.md", b"Text")
    with pytest.raises(NotFound):
        upload_document(admin, org_scope, "a.md", b"Text")
