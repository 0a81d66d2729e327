from tests.client.connect.test_connect import carryover, folder, token  # noqa: F401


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
