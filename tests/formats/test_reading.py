import pytest

from memory.common.limits import MOST_SLOTS
from memory.common.refusals import Invalid, TooLarge
from memory.common.secrets import find_secrets
from memory.formats.imports.drafts import Split
from memory.formats.synced_block import BEGIN, END, RULE_MARKER
from tests.formats.helpers import read_file

TEXT = "# Café\nOpens at nine.\n\n## Menu\nTea.\n"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize("saved", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r")])
def test_a_bom_or_other_line_ends_change_nothing(saved):
    assert read_file("a.md", saved.encode()) == read_file("a.md", TEXT.encode())


@pytest.mark.parametrize(
    "data",
    [
        b"\xff\xd8\xff\xe0\x10JFIF\x01",
        b"%PDF-1.4\n%\xe2\xe3",
        b"\xef\xbb\xbfcaf\xe9",
        "Tea".encode("utf-16-le"),
        "あ、お茶".encode("shift-jis"),
    ],
)
def test_what_is_binary_or_in_an_unknown_encoding_is_refused_with_the_remedy(data):
    with pytest.raises(Invalid, match=r"a\.md\b.*Save it as UTF-8"):
        read_file("a.md", data)


def test_more_drafts_than_any_project_holds_are_refused():
    assert len(read_file("a.md", b"- a\n" * MOST_SLOTS, split=Split.BULLET).drafts) == MOST_SLOTS
    with pytest.raises(TooLarge, match="more than 10,000"):
        read_file("a.md", b"- a\n" * (MOST_SLOTS + 1), split=Split.BULLET)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (" \n", "is empty"),
        ("@AGENTS.md\n\n@docs/style.md\n", "only points to @AGENTS.md, @docs/style.md"),
        (f"{BEGIN}\n# Synced\ntext\n{END}\n", "has no other text"),
    ],
)
def test_a_file_with_nothing_to_import_says_why(text, why):
    reading = read_file("CLAUDE.md", text.encode())
    assert reading.drafts == []
    assert why in reading.warnings[-1]


def test_places_are_the_files_own_lines_after_a_synced_block_and_a_key():
    label = "PRIVATE" + " KEY-----"
    key = f"-----BEGIN {label}\n{'a1B2' * 16}\n-----END {label}"
    reading = read_file("a.md", f"{BEGIN}\n# Synced\n{END}\n# One\n{key}\n# Two\n{TOKEN}".encode())
    assert [(draft.title, draft.content, draft.place) for draft in reading.drafts] == [
        ("One", "[redacted]", "a.md, line 4"),
        ("Two", "[redacted]", "a.md, line 8"),
    ]
    assert reading.warnings == [
        "a.md: the block that Carryover synced into this file was skipped.",
        "a.md, line 5: a secret (private key) was replaced by [redacted].",
        "a.md, line 9: a secret (GitHub token) was replaced by [redacted].",
    ]


def test_the_rule_that_connect_wrote_is_skipped():
    rule = f"{RULE_MARKER}\r\nCall `get_briefing` first.\r\n"
    assert read_file("carryover.mdc", f"---\nalwaysApply: true\n---\n\n{rule}".encode()).drafts == []
    reading = read_file("a.md", f"# One\r\nMine.\r\n\r\n{rule}# Two\r\nAlso.".encode())
    assert [(d.content, d.place) for d in reading.drafts] == [
        ("Mine.", "a.md, line 1"),
        ("Also.", "a.md, line 6"),
    ]
    assert "`carryover connect` wrote" in reading.warnings[0]


def test_a_persons_line_under_a_leftover_rule_marker_is_kept():
    text = "<!-- carryover:rule -->\nNever push to main.\n"
    assert "Never push to main." in read_file("a.md", text.encode()).drafts[0].content


def test_a_block_that_never_ends_hides_nothing():
    assert read_file("a.md", f"{BEGIN}\nMine.".encode()).drafts[0].content == "Mine."


def test_an_allowed_secret_is_kept():
    reading = read_file("a.md", TOKEN.encode(), allowed_secrets={find_secrets(TOKEN)[0].fingerprint})
    assert (reading.drafts[0].content, reading.warnings) == (TOKEN, [])


def test_a_flood_of_secrets_is_counted_not_listed():
    warnings = read_file("a.md", f"{TOKEN}\n".encode() * 130).warnings
    assert (len(warnings), warnings[-1]) == (101, "a.md: further secrets replaced by [redacted]: 30.")
