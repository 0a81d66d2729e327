from memory.models import Receipt
from tests.client.connect.test_connect import assert_refused, carryover, folder, token  # noqa: F401


def test_the_hook_for_subfolders_is_offered_added_once_and_removed(carryover, folder, tmp_path):  # noqa: F811
    settings = tmp_path / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(own := '{\n  "model": "opus"\n}\n')

    def connect(*flags):
        return carryover("connect", "claude-code", *flags, CLAUDE_CONFIG_DIR=None).output

    assert "--subfolders" in connect()
    assert settings.read_text() == own
    assert "--subfolders" not in connect("--subfolders")
    added = settings.read_text()
    assert "carryover-hook claude-code --user" in added
    assert "--base-url" not in added
    connect("--subfolders")
    assert settings.read_text() == added
    connect("--remove", "--subfolders")
    assert settings.read_text() == own
    assert (folder / ".claude/settings.json").exists()


def test_the_check_tries_the_hook_for_subfolders(carryover, folder, tmp_path):  # noqa: F811
    def connect(*flags):
        own = {"CLAUDE_CONFIG_DIR": str(tmp_path / "own"), "CLAUDE_PROJECT_DIR": str(folder)}
        return carryover("connect", "claude-code", *flags, **own)

    (folder / ".git").mkdir()
    connect("--subfolders")
    assert "accepts the key" in connect("--check").stdout
    assert not Receipt.objects.exists()
    settings = tmp_path / "own/settings.json"
    added = settings.read_text()
    settings.write_text(added.replace("PreToolUse", "Stop"))
    assert_refused(connect("--check"), "--subfolders")
    settings.write_text(added.replace("{", '{"disableAllHooks": true,', 1))
    assert_refused(connect("--check"), "turns hooks off")
