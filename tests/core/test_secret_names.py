import pytest

from accounts import keys, organizations, projects, users
from accounts.actor import Door
from accounts.oauth import device_logins
from memory.common.refusals import Refusal
from memory.core.files.knowledge import write_file
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from tests.common.test_secrets import noise

NAMINGS = {
    "project": lambda admin, scope, name: projects.create_project(admin, name=name),
    "renamed project": lambda admin, scope, name: projects.update_project(admin, "shop", name=name),
    "key": lambda admin, scope, name: keys.create_key(admin, name=name, project=scope.project),
    "login": lambda admin, scope, name: device_logins.start(name=name, project="", address="127.0.0.1"),
    "file": lambda admin, scope, name: write_file(admin, scope, f"notes/{name}.md", content="A fact."),
    "person": lambda admin, scope, name: users.rename_user(admin.user, name=name),
    "organization": lambda admin, scope, name: organizations.create_organization(
        admin.user, name=name, door=Door.WEB
    ),
}


@pytest.mark.parametrize("secret", ["ghp_" + noise(36).lower(), "sk_live_" + noise(24).lower()], ids=range(2))
@pytest.mark.parametrize("what", NAMINGS)
def test_a_secret_is_refused_as_a_name_and_never_repeated(admin, scope, what, secret):
    with pytest.raises(Refusal, match="seems to hold a secret") as refusal:
        NAMINGS[what](admin, scope, secret)
    assert secret not in refusal.value.message
    NAMINGS[what](admin, scope, "payments")


def test_a_secret_in_an_imported_files_name_is_redacted(admin, scope):
    run_import(admin, scope, ImportRequest([Upload(f"ghp_{noise(36)}.md", b"# Tests\nRun them first.")]))
    assert scope.memories.get().origin["file"] == "[redacted].md"
