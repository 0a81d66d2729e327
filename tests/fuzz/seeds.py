"""Sound inputs, for the fuzzer to damage."""

import json
import re
from pathlib import Path

from tests.common.test_secrets import SETTINGS, TOKENS
from tests.factories import fake_token

_HERE = Path(__file__).parent


def _bundle(name):
    """The files of a bundle, each under a line such as `==> path <==`."""
    parts = re.split(rb"(?m)^==> (.+) <==\n", (_HERE / name).read_bytes())
    contents = (part.replace(b"FAKE_TOKEN", fake_token().encode()) for part in parts[2::2])
    return dict(zip(map(bytes.decode, parts[1::2]), contents, strict=True))


def _numbered(texts):
    return {str(number): text.encode() for number, text in enumerate(texts)}


_EXPORT = (_HERE.parent / "core/transfer/version_1.json").read_bytes()
# The export has the most fields, so it gets more turns.
IMPORTS = _bundle("imports.txt") | dict.fromkeys(["export.json", "second.json", "third.json"], _EXPORT)
CHECKOUTS = _bundle("checkouts.txt")
SECRETS = _numbered(
    [f"Use {token} here.\n" for _, token in TOKENS] + [form.format(value) for form, value in SETTINGS]
)
HOOK_EVENTS = _numbered(
    json.dumps({"hook_event_name": name, "session_id": "s1", "cwd": "CHECKOUT", **more})
    for name, more in [
        ("SessionStart", {"source": "startup"}),
        ("SessionStart", {"source": "resume"}),
        ("SubagentStart", {"agent_id": "a1", "agent_type": "Explore"}),
        ("UserPromptSubmit", {"prompt": f"Fix the café's login with {fake_token()} \ud83d"}),
        ("PostToolUse", {"tool_input": {"file_path": "CHECKOUT/src/../app.py"}, "agent_id": "a1"}),
        ("PostToolUse", {"tool_input": {"notebook_path": "C:\\shop\\a.ipynb"}, "cwd": "c:\\Shop"}),
    ]
)
QUERIES = _numbered(
    [
        "where is the login page?",
        '"never pay twice" -cart OR staging*',
        "/api/v1/orders/:id /signin src/app.py user_id getUserName",
        "ERR_CONN_42 v1.2.3 --dry-run C++ ops@example.com https://example.com/a?b=c#d",
        "Café Straße İstanbul ログイン画面 登录 вход",
    ]
)
PATTERNS = _numbered(
    [
        "src/web/cart.test.tsx\nsrc/**/*.{ts,tsx}\n!**/*.test.*",
        "app/[id]/page.tsx\napp/\\[id\\]/\n./docs/\n{a,b{c,d}}/[!x-z]?*",
        "文档/é/a.md\n**\n!文档/**/[^a]*.md",
    ]
)
SHELL_LINES = _numbered(
    [
        "git push * --force\nA=1 sudo -u me env B='x y' timeout 5 /usr/bin/git -C api push origin --force",
        "pip install\nbash -lc 'cd db && eval \"pip install `cat a.sql`\"' 2>&1 | tee >(wc) # done",
        "git commit\ngit commit -m \"$(cat <<-'EOF'\n\tIt's done :)\n\tEOF\n)\" && echo $((1<<2)) ${#a}",
        "*a*a*a*b\n(cd db; cd -; sed -i s/a/b/ a.sql) || if true; then xargs -n 1 \\\n rm <<<文档; fi",
    ]
)
