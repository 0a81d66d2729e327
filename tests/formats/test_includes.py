import pytest

from memory.formats.markdown.markup import included_paths


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("@AGENTS.md\r\nSee @docs/a.md#top and @AGENTS.md", ["AGENTS.md", "docs/a.md"]),
        ("- @./my\\ rules.md\n@~/own.md", ["./my rules.md", "~/own.md"]),
        ("ann@example.com `@a.md` ``x ` @b.md`` @@c", []),
        ("```\n@a.md\n```\n<!--\n\n@b.md\n-->@c.md", ["c.md"]),
        ("<!--\n```\n-->\n@a.md", ["a.md"]),
        ("`<!--` @a.md `-->`", ["a.md"]),
        ("An arrow <!-- here\n\n@a.md\n\nand --> there", ["a.md"]),
        ("<!-- never closed\n@a.md", ["a.md"]),
    ],
)
def test_includes_are_found_outside_code_and_comments(text, paths):
    assert included_paths(text) == paths
