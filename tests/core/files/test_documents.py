import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid, NotFound, StaleEdit, TooLarge
from memory.core.files import knowledge
from memory.core.files.documents import upload_document
from tests.factories import fake_token


def test_the_same_name_makes_a_version_and_keeps_the_switch(admin, scope):
    first = upload_document(admin, scope, "specs/Refund policy.md", b"30 days")
    path = first.file.path
    assert (path, first.warnings) == ("imported/Refund-policy.md", [])
    knowledge.set_rules_source(admin, scope, path, on=True)

    second = upload_document(admin, scope, "Refund policy.md", b"14 days")
    assert (second.file.version, second.file.rules_source) == (2, True)
    assert "version 2" in second.warnings[0]
    assert "still a source of rules" in second.warnings[0]
    assert knowledge.get_file_revision(admin, scope, path, 1).content == "30 days"

    same = upload_document(admin, scope, "Refund policy.md", b"14 days")
    assert same.file.version == 2
    assert "nothing changed" in same.warnings[0]


@pytest.mark.parametrize(
    ("first", "second", "path"),
    [
        ("C++ style.md", "C# style.md", "C-style-2"),
        ("refunds.md", "refunds.txt", "refunds-2"),
        ("a" * 100 + "1.md", "a" * 100 + "2.md", "a" * 98 + "-2"),
    ],
)
def test_only_the_same_name_replaces(admin, scope, first, second, path):
    one = upload_document(admin, scope, first, b"One").file
    two = upload_document(admin, scope, second, b"Two")
    assert two.file.path == f"imported/{path}.md"
    assert f"because {one.path}" in two.warnings[0]
    upload_document(admin, scope, second, b"Three")
    assert dict(scope.files.values_list("path", "content")) == {one.path: "One", two.file.path: "Three"}

    knowledge.delete_file(admin, scope, one.path)
    assert upload_document(admin, scope, second, b"Four").file.path == two.file.path
    assert upload_document(admin, scope, first, b"Five").file.path == one.path


def test_a_name_is_the_same_in_either_unicode_form(admin, scope):
    upload_document(admin, scope, "caf\u00e9.md", b"One")
    assert upload_document(admin, scope, "cafe\u0301.md", b"Two").file.version == 2


@pytest.mark.parametrize("text", [b"Old", b"New"])
def test_a_document_with_no_name_is_replaced_by_its_path_and_takes_the_name(admin, scope, text):
    knowledge.write_file(admin, scope, "imported/C-style.md", content="Old")
    assert upload_document(admin, scope, "C++ style.md", text).file.path == "imported/C-style.md"
    assert upload_document(admin, scope, "C# style.md", text).file.path == "imported/C-style-2.md"


def test_only_the_version_that_was_asked_about_is_replaced(admin, scope):
    upload_document(admin, scope, "a.md", b"One", version=0)
    upload_document(admin, scope, "a.md", b"Two", version=1)
    for version in (0, 1):
        with pytest.raises(StaleEdit, match="at version 2"):
            upload_document(admin, scope, "a.md", b"Three", version=version)
    assert scope.files.get().content == "Two"


@pytest.mark.parametrize("stem", ["a", "a" * 250])
def test_keeping_both_replaces_nothing(admin, scope, stem):
    knowledge.write_file(admin, scope, "imported/a-2.md", content="Written")
    for text in (b"One", b"Two", b"Three"):
        upload_document(admin, scope, f"{stem}.md", text, keep_both=True)
    assert set(scope.files.values_list("content", flat=True)) == {"Written", "One", "Two", "Three"}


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
