from playwright.sync_api import expect

from memory.core.files.knowledge import write_file
from memory.core.memories import editing
from memory.core.recall.serving import serve_recall
from memory.core.review.flags import flag_memory
from memory.core.runs.receipts import serve_briefing
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory


def check(page):
    assert_accessible(page)
    assert_fits(page)


def test_open_a_run_and_the_list(open_page, admin, agent, scope):
    write_file(admin, scope, "rules.md", content="Ask first.\n每周二发布新版本")
    login = add_memory(admin, scope, title="Auth route", content="Login is at /login")
    retired = add_memory(admin, scope, title="W" * 200)
    add_memory(admin, scope, title="Catalogue", content="word " * 700)
    serve_briefing(agent, scope, run="monday", task="Check the checkout", budget=600)
    write_file(admin, scope, "rules.md", content="Ask first.\n每周四发布新版本")
    editing.edit_memory(admin, login, content="Login is at /signin")
    editing.archive(admin, [retired])
    serve_briefing(agent, scope, run="tuesday")

    page = open_page(admin, "/o/acme/p/shop/briefing/runs/", viewport=PHONE)
    page.get_by_role("link", name="monday").press("Enter")
    expect(page.get_by_text("archived since")).to_be_visible()
    expect(page.locator("#left-out")).to_contain_text("Catalogue")
    row = page.get_by_role("listitem").filter(has_text="Auth route")
    row.get_by_text("What changed").press("Enter")
    expect(row.locator(".diff-added mark")).to_be_visible()
    check(page)

    page.get_by_role("link", name="All runs").press("Enter")
    expect(page.get_by_role("link", name="tuesday")).to_be_visible()
    check(page)


def test_insights_fit_a_phone_and_lead_to_runs(open_page, admin, agent, scope, org_scope):
    add_memory(admin, org_scope, title="W" * 200)
    add_memory(admin, scope, title="N" * 200, paths=["attic/**"])
    serve_briefing(agent, scope, client="codex", recall=True, repository="store", branch="b" * 200)
    page = open_page(admin, "/o/acme/insights/", viewport=PHONE)
    check(page)
    page.locator("#projects").get_by_role("link", name="Shop").press("Enter")
    expect(page).to_have_url("/o/acme/p/shop/insights/")
    page.get_by_text("Runs and people by day").press("Enter")
    check(page)
    page.locator(".columns a").last.click()
    expect(page.get_by_role("link", name="Codex · store")).to_be_visible()
    check(page)


def test_follow_a_hooks_run(open_page, admin, agent, scope):
    rule = add_memory(admin, scope, title="Courier rates", content="Call `rate()`.", paths=["ship/**"])
    long = add_memory(
        admin, scope, title="W" * 200, content="A courier signs.", paths=["ship/" + "w" * 90, "*.py"]
    )
    hook = {"run": "3f2a9c1e-77b0-4c1d-9a55-0d2f6e8b1c44", "client": "claude-code"}
    serve_briefing(agent, scope, **hook, event="start", recall=True)
    serve_recall(agent, scope, **hook, event="file", prompt="courier rate", paths=["ship/a.py"])
    serve_briefing(agent, scope, run="sub", parent=hook["run"], event="subagent", recall=True)
    editing.edit_memory(admin, rule, content="Take the fastest.")
    flag_memory(agent, scope, str(long.pk), reason="It is not so")
    serve_recall(agent, scope, **hook, event="prompt")

    page = open_page(admin, "/o/acme/p/shop/briefing/runs/", viewport=PHONE)
    page.get_by_role("link", name="Claude Code").press("Enter")
    expect(page.get_by_role("heading", level=2)).to_have_count(4)
    expect(page.locator(".row-text code").first).to_have_text("rate()")
    check(page)
    page.get_by_role("link", name="What it had").first.press("Enter")
    page.get_by_role("link", name="Back to the run").press("Enter")
    expect(page.get_by_text("now disputed.")).to_be_visible()
