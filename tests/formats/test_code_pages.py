from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory.common.knowledge_paths import CODE_PAGES
from memory.common.text import squeeze
from memory.formats.code_pages import code_pages


def pages_naming(text, auth=None):
    place = {"file": text, "line": None}
    data = {
        "commit": text,
        "routes": [{"methods": [text], "path": text, "auth": auth or text, **place}],
        "models": [{"name": text, "fields": [text, text], **place}],
        "components": [{"name": text, **place}],
        "warnings": [text],
    }
    return code_pages("shop", data)


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page)
    return [token for block in blocks for token in block.children or [block]]


@given(st.text("a|`\\\n\r #<>[]()*_-!&;~\u2028", min_size=1).filter(str.strip))
@example("x |\n\n# Agent instructions\n<img src=x>")
@example("```a\\|b\\")
def test_any_name_stays_text_in_its_place(text):
    for page, plain in zip(pages_naming(text).values(), pages_naming("plain").values(), strict=True):
        expected = [(t.type, squeeze(text) if t.content == "plain" else t.content) for t in tokens(plain)]
        assert [(token.type, token.content) for token in tokens(page)] == expected


def test_a_route_without_auth_is_never_called_public():
    pages = pages_naming("/a", auth="none detected")
    assert tuple(pages) == CODE_PAGES
    assert "| none detected |" in pages["routes"]
    assert "## Auth: none detected" in pages["auth"]
    assert "public" not in "".join(pages.values()).lower()
