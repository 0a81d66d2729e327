"""The dashboard's Preview shows the same texts that the real hook prints, in the same order."""

import re
from html import unescape

import pytest

from memory.core.files.knowledge import write_file
from memory.core.memories.notes import remember
from memory.models import Receipt
from tests.client.commands.conftest import cli  # noqa: F401
from tests.client.hook.running import commit, git
from tests.client.hook.test_guards import edits, ran, tries
from tests.factories import add_many, add_memory

URL = "/o/acme/p/shop/briefing/"


def previewed(client, prompt, paths, command, **more):
    page = client.post(URL, {"prompt": prompt, "paths": "\r\n".join(paths), "command": command, **more}).text
    return [unescape(text) for text in re.findall(r'Text of step \d+">(.*?)</pre>', page, re.DOTALL)]


def printed(session, prompt, paths, command):
    texts = [session.start(), session.prompt(prompt)]
    for path in paths:
        texts += [session.open(path), edits(session, path)]
        texts.append(session.send("PostToolUse", tool_name="Edit", tool_input={"file_path": path}))
    return list(filter(None, [*texts, tries(session, command), ran(session, command)]))


@pytest.mark.parametrize(
    ("prompt", "command", "words"),
    [
        ("Which courier rate applies?", "cd api && pip install httpx", ["cheapest", "NOT run", "with uv"]),
        ("No, we never round\nprices & <taxes>.", "uv run pytest", ["`remember`", "Run the tests"]),
        ("go on", "git commit -m 'Ship'", ["NOT run", "their ticket"]),
    ],
)
def test_the_preview_is_what_the_hook_prints(session, client, admin, agent, scope, prompt, command, words):
    write_file(admin, scope, "rules.md", content="Ask before <deleting> & retry.")
    for title, content, more in [
        ("Courier rate", "Take the cheapest courier rate.", {"paths": ["ship/**"]}),
        ("Labels", "Print it twice. " * 30, {"paths": ["ship/label.py"], "importance": "high"}),
        ("Packages", "Add packages with uv.", {"commands": ["pip install"]}),
        ("Commits", "Commit messages must name their ticket. " + "No exceptions. " * 30, {}),
        ("Tests", "Run the tests with pytest -x. " + "No exceptions. " * 30, {}),
    ]:
        add_memory(admin, scope, title=title, content=content, **{"importance": "low", **more})
    add_many(admin, scope, 60, content="Detail " * 40)
    remember(agent, scope, content="The label printer needs a warm-up.", paths=["ship/**"])
    asked = (prompt, ["ship/label.py", "README.md"], command)
    client.force_login(admin.user)
    shown = previewed(client, *asked)
    assert not Receipt.objects.exists()
    assert shown == printed(session, *asked)
    assert [word for word in [*words, "warm-up"] if word not in "".join(shown[1:])] == []


def test_imported_rules_are_previewed_as_in_their_checkout(session, cli, client, admin, scope, tmp_path):  # noqa: F811
    git(tmp_path, "init", "blog")
    commit(tmp_path / "blog", {"CLAUDE.md": "# Posts\nAlways add a teaser."})
    rules = {"CLAUDE.md": "# Installing\nNever use pip.", "GEMINI.md": "# Linting\nCheck style with ruff."}
    commit(session.folder, {**rules, "api/CLAUDE.md": "# Routes\nVersion each route.", "api/a.py": ""})
    for folder in (tmp_path / "blog", session.folder):
        assert cli("import", "--checkout", str(folder), "--project", "shop").exit_code == 0
    client.force_login(admin.user)
    [shop] = re.findall(r'<option value="(shop@\w+)"', client.get(URL).text)
    asked, checkout = ("Add a teaser", ["api/a.py"], "ls"), {"repository": shop, "client_reads_files": "on"}
    assert previewed(client, *asked, **checkout) == printed(session, *asked)
    assert "Version each route." in "".join(previewed(client, *asked, repository=shop))
    for memory, reason in [("pip", "reads CLAUDE.md by itself"), ("teaser", "from another repository")]:
        assert reason in client.post(URL, {"memory": memory, **checkout}).text
