"""The client package that a server hands out, and the notice that a client is out of date."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import grimp
import pytest

from accounts import keys
from config.main import main
from memory.client import updates
from memory.client.main import SERVER_COMMANDS
from memory.common.client_package import VERSION_HEADER, wheel_url
from memory.wire import client_wheel

pytestmark = pytest.mark.django_db


@pytest.fixture
def wheel(client):
    client.logout()
    reply = client.get("/client", follow=True)
    assert reply.redirect_chain == [(f"/client/{client_wheel.FILE_NAME}", 302)]
    return zipfile.ZipFile(io.BytesIO(reply.content))


def test_the_package_has_all_that_the_client_imports_and_no_server_code(wheel):
    graph = grimp.build_graph("memory", include_external_packages=True, cache_dir=None)
    needed = graph.find_upstream_modules("memory.client", as_package=True) - sys.stdlib_module_names
    packed = {
        name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in wheel.namelist()
    }
    libraries = {name.replace("-", "_") for name in client_wheel.LIBRARIES + client_wheel.MAP_LIBRARIES}
    assert needed - packed == libraries
    folders = {name.split("/")[1] for name in wheel.namelist() if name.startswith("memory/")}
    assert folders == {"__init__.py", "client", "common", "formats"}


def test_another_process_builds_the_same_bytes():
    code = "import sys; from memory.wire.client_wheel import build; sys.stdout.buffer.write(build())"
    assert subprocess.check_output([sys.executable, "-c", code]) == client_wheel.build()


def test_a_server_command_in_the_client_package_says_what_to_install(wheel, tmp_path):
    assert sorted(main.commands) == sorted(SERVER_COMMANDS)
    wheel.extractall(tmp_path)
    command = [sys.executable, "-c", "from memory.client.main import main; main()", "serve"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "only the client is installed" in done.stderr) == (1, True)


def test_the_api_names_the_version_of_its_client(client):
    assert client.get("/api/v1/projects")[VERSION_HEADER] == client_wheel.VERSION


@pytest.mark.parametrize(
    ("ours", "theirs", "is_told"),
    [
        ("0.9.0+haaaaaaaaaa", "0.9.0+hbbbbbbbbbb", True),
        ("0.9.0", "0.10.0+hbbbbbbbbbb", True),
        ("0.9.0+haaaaaaaaaa", "0.9.0+haaaaaaaaaa", False),
        ("0.9.0", "0.9.0+hbbbbbbbbbb", False),
        ("0.10.0+haaaaaaaaaa", "0.9.0+hbbbbbbbbbb", False),
        ("0.9.0", "", False),
        ("0.9.0", "1.0; anything", False),
    ],
)
def test_an_older_client_says_once_how_to_update(monkeypatch, tmp_path, ours, theirs, is_told):
    monkeypatch.setattr(updates, "user_folder", lambda kind: tmp_path)
    monkeypatch.setattr(updates, "VERSION", ours)
    monkeypatch.setattr(updates, "offered", {"https://m.example.com": theirs})
    command = f"pipx install --force https://m.example.com/client/carryover-{theirs}-py3-none-any.whl"
    assert (command in updates.take_notice()) == is_told
    assert updates.take_notice() == ""


@pytest.mark.parametrize("name", client_wheel.VERSIONS_BY_NAME.values(), ids=["with its hash", "plain"])
def test_a_wheel_has_the_version_in_its_name(client, name):
    wheel = zipfile.ZipFile(io.BytesIO(client.get(wheel_url("", name)).content))
    assert f"\nVersion: {name}\n" in wheel.read(f"carryover-{name}.dist-info/METADATA").decode()
    assert client_wheel.VERSION in wheel.read("memory/__init__.py").decode()


def test_the_page_after_an_invitation_has_both_commands_until_the_person_has_a_key(client, member, project):
    client.force_login(member.user)
    commands = (
        f">pipx install {wheel_url('http://testserver')}<",
        ">carryover connect --base-url http://testserver<",
    )
    assert all(command in client.get("/o/acme/").text for command in commands)
    keys.create_key(member, name="Laptop", project=project)
    assert "pipx" not in client.get("/o/acme/").text


@pytest.mark.parametrize("page", ["README.md", "docs/guide/connect.md"])
def test_the_docs_name_this_releases_wheel(page):
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    assert f"pipx install {wheel_url('http://127.0.0.1:8000')}" in text
