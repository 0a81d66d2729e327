import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.api.transfer import RowJson
from memory.common.limits import MIB
from memory.wire.http import encode
from tests.api.client import ok, refused
from tests.factories import fake_token

URL = "/projects/shop/import"


def sections(*names):
    return "".join(f"# {name}\nAbout {name}.\n" for name in names)


def test_an_import_is_previewed_run_repeated_and_undone(api, place):
    texts = sections("A", "B"), sections("A")
    preview = ok(api.upload(f"{place}/import", *texts, dryRun="true"))
    assert (preview["created"], preview["duplicates"], preview["importId"]) == (2, 1, None)
    assert not any("id" in row for row in preview["memories"])
    assert ok(api.get(f"{place}/memories"))["count"] == 0

    done = ok(api.upload(f"{place}/import", *texts))
    assert [(row["index"], row["duplicate"]) for row in done["memories"]] == [
        (0, False),
        (1, False),
        (2, True),
    ]
    assert done["memories"][2]["id"] == done["memories"][0]["id"]
    again = ok(api.upload(f"{place}/import", *texts))
    assert (again["created"], again["duplicates"], again["importId"]) == (0, 3, None)

    ok(api.patch(f"{place}/memories/{done['memories'][1]['id']}", {"content": "Edited"}))
    undone = ok(api.delete(f"{place}/imports/{done['importId']}"))
    assert (undone["reversed"], undone["spared"]) == (1, ["B"])
    assert ok(api.get(f"{place}/memories"))["count"] == 1
    refused(api.delete(f"{place}/imports/nonsense"), 404, "not_found")


def test_options_come_as_fields_or_in_the_query(api):
    reply = api.upload(
        f"{URL}?skip=0,1&importance=high", sections(*"ABCDE"), skip=["2", "4"], category="infra"
    )
    [row] = ok(reply)["memories"]
    assert (row["index"], row["title"], row["importance"], row["category"]) == (3, "D", "high", "infra")
    assert ok(api.upload(f"{URL}?dryRun=1&split=bullet", "- one\n- two\n"))["created"] == 2


def test_a_dry_run_reports_what_would_stop_the_import(api):
    text = sections(*range(101))
    assert "101 slots" in ok(api.upload(URL, text, dryRun="true"))["warnings"][-1]
    assert "101 slots" in refused(api.upload(URL, text), 409, "memory_full")


def test_the_reply_can_leave_the_memories_out(api):
    reply = ok(api.upload(f"{URL}?listMemories=false", sections("A", "B")))
    assert (reply["created"], reply["files"][0]["memories"], reply["memories"]) == (2, 2, [])


def test_a_secret_is_redacted(api):
    reply = api.upload(URL, f"# CI\nUse {fake_token()}")
    assert "[redacted]" in ok(reply)["warnings"][0]
    assert fake_token() not in reply.text


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"skip": "-1"}, "skip"),
        ({"skip": "9" * 5000}, "skip"),
        ({"skip": "7"}, "row 7"),
        ({"split": "word"}, "split"),
        ({"dryRun": "perhaps"}, "dryRun"),
        ({"category": "misc"}, "category"),
    ],
)
def test_a_bad_option_is_named(api, fields, named):
    assert named in refused(api.upload(URL, sections("A"), **fields), 400, "invalid")


def test_a_bad_upload_is_refused(api):
    assert "multipart" in refused(api.post(URL, {"file": "text"}), 400, "invalid")
    assert "boundary" in refused(api.post(URL, b"x", "multipart/form-data"), 400, "invalid")
    assert "500 files" in refused(api.upload(URL, *["x"] * 501), 413, "too_large")
    assert "20 MiB" in refused(api.upload(URL, "x" * (20 * MIB + 1)), 413, "too_large")
    assert ok(api.upload(URL, sections("A") + "\n" * (3 * MIB)))["created"] == 1


def test_a_lone_surrogate_in_a_reply_becomes_a_question_mark():
    row = RowJson(index=0, duplicate=False, updated=False, place="a\udc80.md")
    assert (
        encode({"rows": [row]}) == b'{"rows":[{"index":0,"duplicate":false,"updated":false,"place":"a?.md"}]}'
    )


def send_table(api, content, **fields):
    return api.client.post(f"/api/v1{URL}", {"file": SimpleUploadedFile("a.csv", content), **fields})


@pytest.mark.parametrize("dry_run", ["true", "false"])
def test_an_expiry_is_in_the_preview_as_in_the_result(api, dry_run):
    reply = ok(send_table(api, b"title,content,expires\nA,B,14.03.2041", dryRun=dry_run))
    assert reply["memories"][0]["expiresAt"] == "2041-03-14T23:59:59.999Z"


@pytest.mark.parametrize(
    ("encoding", "text"), [("windows-1251", "Склад"), ("Shift_JIS", "倉庫"), ("windows-1252", "Größen £5")]
)
def test_another_encoding_is_read_only_when_it_is_named(api, encoding, text):
    table = f"title,content\nA,{text}".encode(encoding)
    assert "a.csv, line 2: this is not valid UTF-8" in refused(send_table(api, table), 400, "invalid")
    assert "must be one of" in refused(send_table(api, table, encoding="rot13"), 400, "invalid")
    assert ok(send_table(api, table, encoding=encoding))["memories"][0]["content"] == text


@pytest.mark.parametrize(("column", "chosen"), [("category", "infra"), ("importance", "high")])
def test_an_unknown_word_is_replaced_only_by_a_chosen_one(api, column, chosen):
    table = f"title,content,{column}\nA,B,P1".encode()
    assert f"row 2: “P1” is not a known {column}" in refused(send_table(api, table), 400, "invalid")
    assert ok(send_table(api, table, **{column: chosen}))["memories"][0][column] == chosen


@pytest.mark.parametrize("column", ["Path", "globs", "Applies to"])
def test_paths_under_another_header_are_kept(api, column):
    reply = ok(send_table(api, f"title,content,{column}\nA,B,web/**".encode()))
    assert reply["memories"][0]["paths"] == ["web/**"]
