"""A project's six tabs, and the pages under them."""

import re

import pytest

SHOP = "/o/acme/p/shop/"
TABS = ["Memory", "Instructions", "Knowledge", "Review", "Agents", "Settings"]


def links(html, label, only=""):
    nav = re.search(rf'<nav [^>]*aria-label="{label}">(.*?)</nav>', html, re.DOTALL)
    return re.findall(rf'<a href="[^"]*"{only}[^>]*>([\w ]*\w)', nav[1]) if nav else []


@pytest.mark.parametrize(
    ("address", "current"),
    [
        ("", ["Memory"]),
        ("instructions/", ["Instructions", "Agent instructions"]),
        ("context/", ["Instructions", "Project context"]),
        ("knowledge/", ["Knowledge"]),
        ("review/", ["Review", "Queue"]),
        ("findings/", ["Review", "Findings"]),
        ("insights/", ["Agents", "Insights"]),
        ("briefing/runs/", ["Agents", "Runs"]),
        ("briefing/", ["Agents", "Preview"]),
        ("connect/", ["Agents", "Connect"]),
        ("settings/", ["Settings"]),
        ("activity/", []),
    ],
)
def test_each_address_opens_under_its_tab_with_activity_one_click_away(
    client, admin, scope, address, current
):
    client.force_login(admin.user)
    html = client.get(SHOP + address).text
    assert links(html, "Project") == TABS
    marked = [links(html, label, " aria-current") for label in ("Project", "Pages of this tab")]
    assert marked[0] + marked[1] == current
    assert f'class="bar-link" href="{SHOP}activity/"' in html


def test_outside_a_project_activity_is_the_organizations(client, member):
    client.force_login(member.user)
    assert 'class="bar-link" href="/o/acme/activity/"' in client.get("/o/acme/members/").text
