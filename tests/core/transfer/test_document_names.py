import json

import pytest

from memory.common.refusals import Invalid
from memory.core.files import knowledge
from memory.core.files.documents import upload_document
from tests.core.transfer.helpers import bring, exported
from tests.factories import new_scope


@pytest.fixture(autouse=True)
def documents(admin, scope):
    for name in ("C++ style.md", "C# style.md"):
        upload_document(admin, scope, name, name.encode())


@pytest.mark.parametrize("over_the_trash", [False, True])
def test_an_export_keeps_which_name_replaces_which_document(admin, scope, over_the_trash):
    other = new_scope(admin)
    if over_the_trash:
        knowledge.delete_file(admin, other, upload_document(admin, other, "C# style.md", b"Old").file.path)
    bring(admin, other, exported(admin, scope))
    for name, path in (("C# style.md", "C-style-2"), ("C++ style.md", "C-style")):
        assert upload_document(admin, other, name, b"New").file.path == f"imported/{path}.md"


def test_an_export_without_names_imports(admin, scope):
    document = json.loads(exported(admin, scope))
    for file in document["files"]:
        del file["uploadName"]
    bring(admin, other := new_scope(admin), document)
    assert upload_document(admin, other, "C# style.md", b"New").file.path == "imported/C-style.md"


def test_only_a_document_has_a_name(admin, scope):
    knowledge.write_file(admin, scope, "rules.md", content="Be brief.")
    document = json.loads(exported(admin, scope))
    document["files"][0]["uploadName"] = "a.md"
    with pytest.raises(Invalid, match="Only a document"):
        bring(admin, new_scope(admin), document)
