"""What differs on Windows and macOS, as far as it can be simulated on any system."""

import errno
import ntpath
import os
import runpy
import sys
import urllib.request
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from unittest.mock import Mock

import click
import pytest
from click.testing import CliRunner

import memory.client
from config import systems
from config.main import main
from memory.client import disk
from memory.client.commands import knowledge
from memory.client.connect import check
from memory.client.failures import Failure
from memory.client.hook import state
from memory.client.main import LazyGroup


def pretend(monkeypatch, module, platform):
    """Only this module sees the other system."""
    monkeypatch.setattr(module, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))


@pytest.mark.parametrize(
    "command",
    [
        "serve",
        "serve --dev",
        "bootstrap --email a@example.com --org A --project B",
        "reset-password a@example.com",
        "backup copy",
        "restore copy",
        "manage check",
    ],
)
def test_on_windows_a_server_command_says_what_to_use(monkeypatch, tmp_path, command):
    pretend(monkeypatch, systems, "win32")
    monkeypatch.chdir(tmp_path)
    Path("copy").touch()
    result = CliRunner().invoke(main, command)
    assert (result.exit_code, "use WSL" in result.output) == (1, True)


def test_on_macos_the_server_restarts_once_and_never_asks_the_system_for_proxies(monkeypatch):
    pretend(monkeypatch, systems, "darwin")
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "execve", restart := Mock(side_effect=SystemExit))
    with pytest.raises(SystemExit):
        systems.make_forking_safe()
    _, command, environment = restart.call_args.args
    assert (command[1:], environment) == (sys.orig_argv[1:], {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"})
    os.environ.update(environment)
    systems.make_forking_safe()
    # Python asks macOS only if this is empty.
    assert urllib.request.getproxies_environment() == {"no": "localhost"}


@pytest.mark.parametrize(
    ("typed", "received"),
    [
        (
            ["remember", "Add it to $PATH", "--paths", "*.md"],
            ["remember", "Add it to $PATH", "--paths", "*.md"],
        ),
        (["knowledge", "upload", "*.md"], ["knowledge", "upload", "a.md"]),
        (["import", "*.md"], ["import", "a.md"]),
    ],
)
def test_on_windows_only_file_names_are_expanded(monkeypatch, tmp_path, typed, received):
    monkeypatch.chdir(tmp_path)
    Path("a.md").touch()
    monkeypatch.setattr(LazyGroup, "make_context", parse := Mock(side_effect=SystemExit))
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["carryover", *typed])
    with pytest.raises(SystemExit):
        main()
    assert parse.call_args.args[1] == received


def test_on_windows_no_program_is_taken_from_the_current_folder(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(
            sys.modules, "os", windows := SimpleNamespace(**vars(os) | {"name": "nt", "environ": {}})
        )
        runpy.run_path(memory.client.__file__)
    assert "NoDefaultCurrentDirectoryInExePath".upper() in windows.environ


def test_on_windows_a_program_is_found_by_its_ending(monkeypatch, tmp_path):
    pretend(monkeypatch, check, "win32")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PATHEXT", ".EXE;.CMD")
    # npm installs a script for sh beside the one that Windows can run.
    for name in ("codex", "codex.CMD"):
        (tmp_path / name).touch(0o755)
    assert check._find_program("codex") == str(tmp_path / "codex.CMD")


def test_on_windows_uploads_may_be_on_two_drives(monkeypatch):
    monkeypatch.setattr(knowledge, "Path", PureWindowsPath)
    monkeypatch.setattr(knowledge, "os", SimpleNamespace(path=ntpath))
    files = (PureWindowsPath("C:/api/notes.md"), PureWindowsPath("D:/web/notes.md"))
    assert list(knowledge._named(files)) == ["api-notes.md", "web-notes.md"]


def test_on_windows_a_file_is_replaced_once_its_reader_has_closed_it(monkeypatch, tmp_path):
    pretend(monkeypatch, disk, "win32")
    monkeypatch.setattr(disk, "time", Mock())
    file, refusals = tmp_path / "login.json", [2]

    def replace(draft, target):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        os.replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    disk.replace_file(file, b"first")
    refusals[0] = 1_000
    with pytest.raises(Failure, match="Access is denied"):
        disk.replace_file(file, b"second")
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"first")


def test_on_windows_a_held_lock_is_not_taken(monkeypatch):
    pretend(monkeypatch, state, "win32")
    locking = Mock(side_effect=[PermissionError(errno.EACCES, "Permission denied"), None])
    monkeypatch.setitem(sys.modules, "msvcrt", Mock(locking=locking))
    assert [state._try_to_lock(0), state._try_to_lock(0)] == [False, True]
