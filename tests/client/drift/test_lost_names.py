import pytest

from memory.client.drift.history import commands_in
from memory.client.drift.lost_names import LostNameFinder, Tree
from memory.common.checkout_names import NameKind, names_in, with_paths_replaced

NOW = ["src/app.py", "src/core/config.py", "web/src/main.ts", "api/index.ts", "vendored"]
DELETED = [
    *("src/old.py", "src/config.py", "lib/a.coffee", "Dockerfile", "test", "Next.js", "docs/My guide.md"),
    *("web/src/cart.ts", "web/app/(shop)/[id]/page.tsx", "api/users/list.py", "vendored/x.c", "robots.txt"),
]
CHECKOUT = LostNameFinder(Tree(NOW), Tree(DELETED), lambda *_: False)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("See src/old.py.", "src/old.py"),
        ("See **src/old.py**, or ./src/old.py:12", "src/old.py"),
        ("[The code](src/old.py#L3)", "src/old.py"),
        ("[old.py](mdc:src/old.py)", "src/old.py"),
        ("@src/old.py", "src/old.py"),
        ("It is in /src/old.py", "src/old.py"),
        ("请看src/old.py文件", "src/old.py"),
        ("Settings are in src/config.py", "src/config.py"),
        ("Helpers go in lib/", "lib"),
        ("Compile lib/**/*.coffee first", "lib/**/*.coffee"),
        ("Each goes in `api/users/[action]/`", "api/users"),
        ("The naming conventions are in src/old.py", "src/old.py"),
        ("Keep to the naming conventions. Start from cart.ts", "web/src/cart.ts"),
        ("Edit the Dockerfile", "Dockerfile"),
        ("Read `docs/My guide.md`", "docs/My guide.md"),
        ("Copy app/(shop)/[id]/page.tsx", "web/app/(shop)/[id]/page.tsx"),
    ],
)
def test_a_lost_path_is_found_however_it_is_written(text, name):
    assert {lost.name for lost in CHECKOUT.lost(text)} == {name}


@pytest.mark.parametrize(
    "text",
    [
        "Always test the lib and `docs`, with Next.js",
        "https://example.com/src/old.py?from=src/old.py",
        "Call /api/users or /robots.txt, or GET /src/old.py",
        "Settings are in config.py",
        "src/app.py, src/never.py, other/src/old.py and src/old.pyc",
        "Write no *.coffee",
        "Follow the naming convention (e.g. `cart.ts`)",
        "Example naming: main.ts, cart.ts",
        "vendored/x.c is in a submodule",
    ],
)
def test_anything_else_raises_nothing(text):
    assert CHECKOUT.lost(text) == []


def test_a_nested_file_names_things_from_its_folder():
    assert CHECKOUT.lost("src/main.ts and ../src/app.py", folders=["web"]) == []
    inside, above = CHECKOUT.lost("src/cart.ts and ../src/old.py", folders=["web"])
    assert (inside.name, inside.rewritten("web/src/basket.ts")) == ("web/src/cart.ts", "src/basket.ts")
    assert (above.name, above.rewritten("src/new.py")) == ("src/old.py", "../src/new.py")


@pytest.mark.parametrize("top", [".", "shop/", "```tree", "It looks like this:"])
@pytest.mark.parametrize("strokes", ["│├└─", "||`-"])
def test_a_drawn_name_is_in_the_folder_that_it_hangs_from(top, strokes):
    drawing = f"""{top}
├── api
│   ├── users/  # Replaces the Dockerfile
│   ├── lib/
│   └── ...
│
├── src/
│   ├── config.py
│   └── core/
│       └── config.py
└── web/app/
    └── (shop)/
""".translate(str.maketrans("│├└─", strokes))
    lost = {gone.name: gone for gone in CHECKOUT.lost(drawing)}
    assert lost.keys() == {"api/users", "Dockerfile", "src/config.py", "web/app", "web/app/(shop)"}
    assert lost["src/config.py"].rewritten("etc/settings.py") == ""
    assert with_paths_replaced(drawing, {"config.py": "settings.py"}) == drawing


def test_a_drawing_may_start_at_any_folder():
    lost = CHECKOUT.lost("src/  # The shop\n├── cart.ts\n├── main.ts\n└── lib/")
    assert [gone.name for gone in lost] == ["web/src/cart.ts"]


@pytest.mark.parametrize("home", ["", "src/shop/"])
def test_a_name_with_a_leading_slash_is_a_folder_among_others(home):
    now, deleted = (
        Tree(f"{home}{name}/a.py" for name in names) for names in (["api", "cli", "db"], ["sync"])
    )
    checkout = LostNameFinder(now, deleted, lambda *_: False)
    (lost,) = checkout.lost("- `/api` - REST\n- `/cli`\n- `/db/`\n- `/sync` - Copies files")
    assert (lost.name, lost.rewritten(f"{home}copying")) == (f"{home}sync", "/copying")
    assert checkout.lost("Open /api or /sync") == []
    assert checkout.lost("Open /api, /cli, /db, /sync, /login or /about") == []


def test_a_pattern_is_lost_once_it_matches_nothing():
    lost = CHECKOUT.lost("", ["src/**", "lib/**", "*.coffee", "never/**", "!src/old.py", "src/old.py"])
    assert [gone.name for gone in lost] == ["lib/**", "*.coffee", "src/old.py"]
    assert lost[2].rewritten("[id].py") == r"/\[id\].py"


def test_commands_are_told_from_sentences():
    text = "We make sure. Run make lint, `make -C web build-all`, npm run e2e:ci, pnpm install or yarn dev."
    assert [named.written for named in names_in(text) if named.command] == [
        "lint",
        "build-all",
        "e2e:ci",
        "dev",
    ]


def test_the_commands_that_a_file_defines():
    makefile = b"A := b:c\nB ::= d\nlint test: a\n\techo x: y\n# old: z\nrun-%:\n$(BIN): a\n"
    assert commands_in(NameKind.TARGET, makefile) == {"lint", "test", "run-%"}
    assert commands_in(NameKind.SCRIPT, b'{"scripts": {"dev": "x"}}') == {"dev"}
    for broken in (b"{", b"[]", b'{"scripts": 1}'):
        assert commands_in(NameKind.SCRIPT, broken) == set()


def test_only_whole_names_are_replaced():
    text = "{0}, not x/a/b.py or https://h.example/a/b.py, but `{0}`."
    assert with_paths_replaced(text.format("a/b.py"), {"a/b.py": "c.py"}) == text.format("c.py")
