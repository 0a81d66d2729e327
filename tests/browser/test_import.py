import json
import subprocess

import pytest
from django.conf import settings
from playwright.sync_api import expect

from memory.client.commands.picked_files import pick_checkout
from memory.common import limits
from memory.core.files.knowledge import get_file
from memory.models import Memory
from tests.browser.helpers import PHONE, assert_accessible, assert_fits

URL = "/o/acme/p/shop/import/"
NOTES = "# Login\n- Use SSO.\n- Wait for it.\n\n# Style\nNo tabs.\n\n# Old\n<script>alert(1)</script>"


def choose(page, *texts):
    files = [{"name": f"{n}.md", "mimeType": "text/plain", "buffer": t.encode()} for n, t in enumerate(texts)]
    page.get_by_label("Files", exact=True).set_input_files(files)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_preview_choose_import_and_undo_by_mouse(open_page, member, scope):
    page = open_page(member, URL)
    summary = page.locator("#import-summary")
    choose(page, NOTES, "# Style\nNo tabs.")
    expect(summary).to_contain_text("3 new memories, 1 repeat skipped")
    page.get_by_role("checkbox", name="Style").first.uncheck()
    expect(page.locator("#repeat-3")).to_be_empty()
    page.get_by_label("Destination of Old").select_option(label="Agent instructions")
    expect(summary).to_contain_text("1 row to Agent instructions")
    page.get_by_label("Category of Login").select_option(label="Correction")
    page.get_by_label("Default importance", exact=True).select_option("high")
    button(page, "Import").click()
    expect(page.get_by_role("status")).to_contain_text("2 new memories")
    stored = set(Memory.objects.values_list("title", "category", "importance"))
    assert stored == {("Login", "feedback", "high"), ("Style", "project", "high")}
    assert "<script>" in get_file(member, scope, "rules.md").content
    expect(page.get_by_role("main")).to_contain_text("Use SSO.")
    button(page, "Undo").click()
    expect(page.get_by_role("main")).not_to_contain_text("Use SSO.")
    assert get_file(member, scope, "rules.md").content == ""


def test_a_long_preview_by_keyboard(open_page, member, scope):
    page = open_page(member, URL)
    summary = page.locator("#import-summary")
    choose(page, "# Facts\n" + "\n".join(f"- Fact {n}" for n in range(250)))
    expect(summary).to_contain_text("1 needed")
    page.get_by_label("One memory per").press("End")
    expect(summary).to_contain_text("250 needed, 100 free")
    button(page, "Import").press("Enter")
    expect(page.get_by_text("Nothing was imported")).to_be_focused()
    button(page, "Untick all").press("Enter")
    expect(summary).to_contain_text("Slots: 0 needed")
    button(page, "Tick all").press("Enter")
    expect(summary).to_contain_text("250 needed")
    button(page, "Untick all").press("Enter")
    expect(summary).to_contain_text("Slots: 0 needed")
    page.locator("#keep-0").press("Space")
    expect(summary).to_contain_text("1 needed")
    expect(page.locator("#keep-0")).to_be_focused()
    button(page, "Next").press("Enter")
    expect(page.locator("#keep-100")).to_be_focused()
    page.keyboard.press("Space")
    button(page, "Import").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("2 new memories, 248 rows left out")


def test_an_oversized_file_is_never_sent(open_page, member, scope, tmp_path):
    path = tmp_path / "large.md"
    path.write_bytes(b"x" * (limits.UPLOAD_BYTES + 1))
    page = open_page(member, URL)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.get_by_label("Files", exact=True).set_input_files(path)
    expect(page.get_by_role("alert")).to_contain_text("20 MiB")
    assert posts == []


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["light", "dark phone"]
)
def test_the_preview_is_accessible_and_fits(open_page, member, scope, options):
    page = open_page(member, URL, **options)
    choose(page, NOTES, NOTES, f"# {'W' * 200}\n{'W' * 900}", "@AGENTS.md")
    page.locator(".import-row summary").first.press("Enter")
    expect(page.locator(".import-row pre").first).to_be_visible()
    assert_accessible(page)
    assert_fits(page)


def test_a_folder_gives_its_topic_files_and_a_table_its_archived_rows(open_page, member, scope, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/hidden.md").write_text("Not this.")
    (tmp_path / "MEMORY.md").write_text("- [Tabs](tabs.md) — none\n")
    (tmp_path / "tabs.md").write_text("---\nname: Tabs\ntype: feedback\n---\nUse none.")
    (tmp_path / "old.csv").write_text("title;content;status\nOld;Gone;Archived\nNew;Here;")
    page = open_page(member, URL)
    summary = page.locator("#import-summary")
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "old.csv")
    expect(summary).to_contain_text("2 new memories (1 archived). Slots: 1 needed")
    page.get_by_label("Or a folder").set_input_files(tmp_path)
    expect(summary).to_contain_text("1 new memory.")
    button(page, "Import").click()
    expect(page.get_by_role("status")).to_contain_text("1 new memory")
    assert list(Memory.objects.values_list("title", "category")) == [("Tabs", "feedback")]


def test_a_folders_rules_keep_their_paths_and_an_admin_raises_the_limit(open_page, admin, scope, tmp_path):
    rules = "".join(f"# Rule {n}\nText {n}\n" for n in range(101))
    for name, text in {"api/AGENTS.md": rules, ".claude/worktrees/w/AGENTS.md": NOTES}.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True)
        (tmp_path / "shop" / name).write_text(text)
    page = open_page(admin, URL)
    page.get_by_label("Or a folder").set_input_files(tmp_path / "shop")
    expect(page.locator(".import-row").first).to_contain_text("api/**")
    button(page, "Raise the limit to 200 and import").click()
    expect(page.get_by_role("status")).to_contain_text("The limit is now 200")
    assert [memory.paths for memory in Memory.objects.all()] == [["api/**"]] * 101


def test_a_long_request_shows_that_it_is_under_way(open_page, member, scope):
    page, held = open_page(member, URL), []
    working = page.get_by_text("Still working…")
    expect(working).to_be_hidden()
    page.route(f"**{URL}", lambda route: held.append(route))
    choose(page, NOTES)
    expect(working).to_be_visible()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#import-summary")).to_contain_text("3 new memories")
    expect(working).to_be_hidden()


def test_a_corrected_file_is_read_again_and_so_it_is_after_back(open_page, member, scope, tmp_path):
    sheet = tmp_path / "facts.csv"
    sheet.write_text("title,text\nLogin,Use SSO")
    page = open_page(member, URL)
    files, preview = page.get_by_label("Files", exact=True), page.locator("#preview")
    files.set_input_files(sheet)
    expect(preview).to_contain_text("has no header")
    sheet.write_text("title,content,Owner,category,importance,empty\nLogin,Use SSO,QA,Security,P1,")
    files.set_input_files(sheet)
    expect(preview).to_contain_text("these columns are left out: “owner”.")
    expect(preview).to_contain_text("“Security” is not a known category")
    page.get_by_label("Default category", exact=True).select_option(label="Correction")
    expect(preview).to_contain_text("“P1” is not a known importance")
    page.get_by_label("Default importance", exact=True).select_option(label="Medium")
    expect(preview).not_to_contain_text("is not a known")
    page.goto("/o/acme/p/shop/")
    page.go_back()
    button(page, "Import").click()
    expect(page.get_by_role("status")).to_contain_text("1 new memory")
    assert Memory.objects.get().content == "Use SSO"


def test_mem0_records_of_several_users_wait_for_a_choice(open_page, member, scope):
    def choose_records(text):
        records = [{"memory": f"{text} {user}", "user_id": user} for user in ("alice", "<b>bob</b>")]
        file = {"name": "mem0.json", "mimeType": "application/json", "buffer": json.dumps(records).encode()}
        page.get_by_label("Files", exact=True).set_input_files(file)
        expect(page.locator("#preview")).to_contain_text("choose one user")
        expect(button(page, "Import")).to_have_count(0)

    page = open_page(member, URL)
    user = page.get_by_label("Import the memories of")
    choose_records("Tea for")
    assert_accessible(page)
    user.select_option("alice")
    expect(page.locator("#preview")).to_contain_text("alice: Tea for alice")
    # The choice was for the earlier file.
    choose_records("Coffee for")
    user.select_option("<b>bob</b>")
    button(page, "Import").click()
    expect(page.get_by_role("status")).to_contain_text("1 new memory")
    assert Memory.objects.get().content == "Coffee for <b>bob</b>\n\n(User: <b>bob</b>)"


@pytest.mark.parametrize("index_version", ["2", "4"])
def test_a_checkout_gives_the_same_files_as_the_command_line(
    open_page, member, scope, tmp_path, index_version
):
    files = {
        "README.md": "# Shop\nNot a rule.",
        "docs/rules.md": "# Root\nBe kind. See @style.md",
        "docs/style.md": "# Style\nNo tabs.",
        "api/AGENTS.md": "# Api\nReply with JSON.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "AGENTS.md").symlink_to("docs/rules.md")
    for command in (["init", "-q"], ["add", "."], ["update-index", "--index-version", index_version]):
        subprocess.run(["git", "-C", tmp_path, *command], check=True)
    (tmp_path / "CLAUDE.md").write_text("# Mine\nGit does not track this.")
    page = open_page(member, URL)
    page.get_by_label("Or a folder").set_input_files(tmp_path)
    expect(page.locator(".import-file")).to_have_text(["docs/rules.md", "docs/style.md", "api/AGENTS.md"])
    expect(page.locator("#names")).to_have_value(pick_checkout(tmp_path).names)


def test_the_preview_keeps_its_choices_through_a_login(open_page, member, scope):
    page = open_page(member, URL)
    choose(page, NOTES)
    page.get_by_role("checkbox", name="Style").uncheck()
    expect(page.locator("#import-summary")).to_contain_text("1 row left out")
    cookies = page.context.cookies()
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    button(page, "Import").click()
    expect(page.get_by_role("link", name="Log in again in a new tab")).to_be_visible()
    page.context.add_cookies(cookies)
    button(page, "Import").click()
    expect(page.get_by_role("status")).to_contain_text("2 new memories, 1 row left out")
