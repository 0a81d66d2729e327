import html
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from memory.common import limits
from memory.core.files.knowledge import get_file
from memory.core.settings import configure
from memory.core.transfer.importing.imports import ImportRequest, run_import
from memory.formats.imports.sources import Upload
from memory.models import Memory
from tests.factories import add_memory, fake_token

URL = "/o/acme/p/shop/import/"
NOTES = "# Login\nUse SSO.\n\n# Style\nNo tabs.\n\n# Buyers\nMostly in the EU.\n\n# Old\nIgnore."


def send(client, text=NOTES, url=URL, **fields):
    file = SimpleUploadedFile("AGENTS.md", text.encode() if isinstance(text, str) else text)
    return client.post(url, {"file": file, **fields}, headers={"HX-Request": "true"})


def carried(reply):
    """The hidden fields that a preview hands to the next request."""
    found = re.findall(r'name="(previewed|choices|row_count|page)" value="(.*?)"', reply.text)
    return {name: html.unescape(value) for name, value in found}


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def test_a_preview_shows_rows_slots_and_repeats_and_stores_nothing(client, member, scope):
    add_memory(member, scope, title="Login", content="Use SSO.")
    reply = send(client)
    assert "3 new memories, 1 repeat skipped" in reply.text
    assert "3 needed, 99 free" in reply.text
    assert "Mostly in the EU." in reply.text
    assert Memory.objects.count() == 1


def test_confirming_follows_each_rows_choice_and_offers_undo(client, member, scope):
    rows = {"row": [0, 1, 2, 3], "keep-0": "on", "keep-1": "on", "keep-2": "on", "importance-0": "high"}
    rows |= {"destination-1": "rules.md", "destination-2": "business.md"}
    reply = send(client, **carried(send(client)), **rows, category="infra", action="confirm")
    assert list(Memory.objects.values_list("title", "category", "importance")) == [("Login", "infra", "high")]
    assert "No tabs." in get_file(member, scope, "rules.md").content
    assert "in the EU" in get_file(member, scope, "business.md").content
    landing = client.get(reply["HX-Redirect"]).text
    assert "1 new memory, 1 row to Agent instructions, 1 row to Project context, 1 row left out" in landing
    assert ">Undo</button>" in landing


@pytest.mark.parametrize("change", [{"text": "# Other\nText."}, {"split": "bullet"}])
def test_a_changed_file_or_split_is_previewed_before_it_can_be_confirmed(client, change):
    reply = send(client, **carried(send(client)), **change, action="confirm")
    assert "Check this new preview" in reply.text
    assert not Memory.objects.exists()


def test_choices_last_across_the_pages_of_a_long_preview(client):
    text = "\n".join(f"# Fact {n}\nDetail {n}" for n in range(3_000))
    first = send(client, text)
    assert len(re.findall(r"<(?:input|select) ", first.text)) < 600
    refused = send(client, text, **carried(first), action="confirm")
    assert refused.status_code == 409
    assert "needs 3,000 slots, and 100 are free" in refused.text
    unticked = send(client, text, **carried(first), action="untick")
    last = send(client, text, **carried(unticked), row=[0], **{"keep-0": "on"}, turn_to=30)
    send(client, text, **carried(last), row=[2_999], **{"keep-2999": "on"}, action="confirm")
    assert set(Memory.objects.values_list("title", flat=True)) == {"Fact 0", "Fact 2999"}


def test_a_changed_choice_updates_the_counts_and_leaves_the_rows_in_place(client):
    reply = send(client, **carried(send(client)), row=[0])
    assert reply["HX-Reswap"] == "none"
    assert "3 new memories, 1 row left out" in reply.text


def test_warnings_are_shown_and_markup_stays_text(client):
    assert "not in this import: RULES.md" in send(client, "@RULES.md").text
    assert "only points to @AGENTS.md" in send(client, "@AGENTS.md").text
    reply = send(client, f"# <script>a</script>\n<script>b</script> {fake_token()}")
    assert "was replaced by" in reply.text
    assert fake_token() not in reply.text
    assert "<script>" not in reply.text
    assert "&lt;script&gt;b" in reply.text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": b"\x89PNG\0"}, "is binary"),
        ({"file": ""}, "Choose a file"),
        ({"category": "nope"}, "Category must be one of"),
        ({"choices": "[1]"}, "could not be read"),
        ({"choices": '{"0": 1}'}, "could not be read"),
        ({"row": "x"}, "could not be read"),
        ({"row": "99"}, "no row 99"),
    ],
)
def test_bad_input_names_its_cause(client, fields, cause):
    reply = send(client, **{**carried(send(client)), **fields}, action="confirm")
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert not Memory.objects.exists()


def test_an_oversized_upload_is_refused_from_its_header(client):
    reply = client.post(URL, {}, CONTENT_LENGTH=str(2 * limits.UPLOAD_BYTES), headers={"HX-Request": "true"})
    assert reply.status_code == 413
    assert "20 MiB" in reply.text
    assert send(client, b"x" * (limits.UPLOAD_BYTES + 1)).status_code == 413


def test_the_csrf_token_is_still_required(member, scope):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member.user)
    assert send(client).status_code == 403


def test_only_an_admin_imports_for_the_organization(client, admin, outsider, org_scope):
    url = "/o/acme/import/"
    assert (client.get(url).status_code, send(client, url=url).status_code) == (403, 403)
    client.force_login(outsider.user)
    assert (client.get(URL).status_code, send(client).status_code) == (404, 404)
    client.force_login(admin.user)
    preview = send(client, url=url)
    assert "Project context" not in preview.text
    send(client, url=url, **carried(preview), action="confirm")
    assert Memory.objects.filter(scope=org_scope).count() == 4


def test_an_import_that_outgrows_a_budget_says_so(client, admin, scope):
    configure(admin, scope, briefing_budget=2_000)
    for n in range(3):
        add_memory(admin, scope, title=f"Rule {n}", content="word " * 700, importance="high")
    text = "# Fact\nShort."
    reply = send(client, text, **carried(send(client, text)), action="confirm")
    assert "no longer hold all instructions" in client.get(reply["HX-Redirect"]).text


def confirm(client, text=NOTES, **fields):
    return send(client, text, **carried(send(client, text, **fields)), **fields, action="confirm")


def stored():
    return sorted(Memory.objects.values_list("content", "importance", "paths", "version"))


@pytest.mark.parametrize("first", [{"importance": "low"}, {"split": "bullet"}])
def test_importing_again_with_the_form_untouched_changes_nothing(client, first):
    text = "# Git\n- Sign commits\n- Never rebase\n\n# Git\n- Sign commits\n- Never rebase"
    confirm(client, text, **first)
    before = stored()
    # A browser sends a select's selected option, or else its first.
    form = dict(re.findall(r'<select id="(split|importance)".*?<option value="(\w*)"', client.get(URL).text))
    confirm(client, text, **form)
    assert (len(form), stored()) == (2, before)


@pytest.mark.parametrize(("column", "value"), [("paths", "api/**"), ("expires", "2099-01-31")])
def test_a_limited_row_cannot_be_sent_to_the_instructions(client, member, scope, column, value):
    text = f"title,content,{column}\nApi,Reply with JSON.,{value}"
    row = {"row": [0], "keep-0": "on", "destination-0": "rules.md", "names": "rules.csv"}
    assert "Import it as a memory" in confirm(client, text, **row).text
    assert get_file(member, scope, "rules.md").content == ""


@pytest.mark.parametrize("folders", [("fe", "be"), ("", "")])
def test_another_file_of_the_same_name_and_headings_is_kept_beside_the_first(client, folders):
    layout = "# About\nGuidance for agents.\n# Tests\n{}\n# Style\n{}"
    front, back = layout.format("Run npm test", "Use prettier"), layout.format("Run pytest", "Use black")
    confirm(client, front, folder=folders[0])
    confirm(client, back, folder=folders[1])
    before = stored()
    assert len(before) == 5
    confirm(client, front, folder=folders[0])
    confirm(client, back, folder=folders[1])
    assert stored() == before


@pytest.mark.parametrize("folder", ["api", ""])
def test_a_subfolder_or_file_of_an_imported_checkout_updates_it_and_shows_how(client, folder):
    confirm(client, names="src/api/AGENTS.md", repository="git@example.com:acme/shop.git")
    changed = NOTES.replace("No tabs.", "Spaces only.")
    preview = send(client, changed, folder=folder).text
    assert "0 new memories, 1 updated, 3 repeats skipped" in preview
    assert preview.count("<h3>src/api/AGENTS.md</h3>") == 1
    assert "No tabs." in re.sub("<.*?>", "", preview)
    confirm(client, changed, folder=folder)
    assert [memory.paths for memory in Memory.objects.all()] == [["src/api/**"]] * 4


def test_the_preview_asks_for_an_encoding_which_holds_only_for_those_files(client):
    text = "# Склад\nЗакрыт".encode("cp1251")
    files = re.search(r'name="encoding_for" value="(\w+)"', send(client, text).text)[1]
    chosen = {"encoding": "windows-1251", "encoding_for": files}
    assert "not valid UTF-8" in send(client, "Größen".encode("cp1252"), **chosen).text
    send(client, text, action="confirm", **chosen, **carried(send(client, text, **chosen)))
    assert Memory.objects.get().title == "Склад"


def test_the_preview_says_when_it_raises_importance(client):
    confirm(client, importance="low")
    assert "4 raised in importance" in send(client, importance="high").text
    assert set(Memory.objects.values_list("importance", flat=True)) == {"low"}


def test_a_folder_keeps_the_first_commit_that_the_command_line_stored(client, member, scope):
    run_import(member, scope, ImportRequest([Upload("AGENTS.md", NOTES.encode())], repository="shop@abc"))
    confirm(client, NOTES.replace("SSO", "a password"), repository="shop.git")
    assert [memory.origin["repository"] for memory in Memory.objects.all()] == ["shop@abc"] * 4


def test_an_unreadable_list_of_files_is_refused(client):
    assert send(client, listing=SimpleUploadedFile("listing", b"[1]")).status_code == 400


def test_a_folder_with_no_instruction_files_gives_its_text_but_no_skill(client):
    others = [".claude/commands/go.md", "ship/SKILL.md", "ship/more.md", ".cache/a.md", "a.csv"]
    listing = json.dumps(dict.fromkeys(["docs/a.md", "z.txt", *others], ""))
    reply = send(client, listing=SimpleUploadedFile("listing", listing.encode()))
    assert reply.json() == {"files": [], "texts": ["z.txt", "docs/a.md"]}
