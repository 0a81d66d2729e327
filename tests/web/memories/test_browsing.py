"""Browsing the Memory tab by source, drawing its rows, and acting on every match."""

import pytest
from django.template import Context, Template
from django.utils.html import strip_tags

from memory.core.memories import editing, erasing, notes
from memory.core.settings import configure
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from memory.models import Memory
from tests.factories import add_many, add_memory, fake_token, new_scope

TAB = "/o/acme/p/shop/"
FORM = {"category": "infra", "importance": "low", "title": "Mine", "content": "My text", "version": 1}


@pytest.fixture(autouse=True)
def post(client, admin, scope):
    client.force_login(admin.user)
    return lambda path, **data: client.post(
        path if path.startswith("/") else TAB + path, data, headers={"HX-Request": "true"}
    )


@pytest.fixture
def mixed(admin, agent, scope, org_scope):
    checkouts = {
        "shop@abc": ["AGENTS.md", "src/api/AGENTS.md", "src/web/AGENTS.md", "src-old/AGENTS.md"],
        "shop-docs@def": ["AGENTS.md"],
    }
    for repository, files in checkouts.items():
        uploads = [Upload(file, f"# Rule\nAbout {file} of {repository[:-4]}.".encode()) for file in files]
        run_import(admin, scope, ImportRequest(uploads, checkout=True, repository=repository))
    add_memory(admin, scope, importance="high")
    add_memory(admin, org_scope)
    notes.remember(agent, scope, content="Noted")


def flat(links):
    return [each for link in links for each in (link, *flat(link["below"]))]


def sources(response):
    return [(link["node"].label, link["node"].memories) for link in flat(response.context["source_links"])]


def test_sources_are_counted_and_a_chosen_folder_opens(client, mixed):
    response = client.get(TAB, {"place": "shop:src/"})
    assert sources(response) == [
        ("All sources", 8),
        ("Written here", 1),
        ("Learned by agents", 1),
        ("From the organization", 1),
        ("shop", 4),
        ("src/", 2),
        ("api/AGENTS.md", 1),
        ("web/AGENTS.md", 1),
        ("AGENTS.md", 1),
        ("src-old/AGENTS.md", 1),
        ("shop-docs", 1),
        ("AGENTS.md", 1),
    ]
    assert "<bdi>src/api/AGENTS.md</bdi>" in response.text
    text = client.get(TAB).text
    assert "6 of 100" in text
    assert "6 memories, 1 note, 1 from the organization" in text


@pytest.mark.parametrize("query", [{"place": "shop:src/"}, {"q": "of shop."}, {"importance": "high"}])
def test_each_count_is_the_number_of_matches_that_its_link_leads_to(client, mixed, query):
    for link in flat(client.get(TAB, query).context["source_links"]):
        listed = client.get(link["url"]).context
        assert listed["matches"] == link["node"].memories == len(client.get(listed["matching_url"]).json())


@pytest.mark.parametrize("place", ["nowhere", "shop:src", "\0"])
def test_an_unknown_source_matches_nothing(client, mixed, place):
    assert "Nothing matches" in client.get(TAB, {"place": place}).text


def test_a_filtered_list_offers_no_clear_all(client, mixed):
    assert "Clear all memories" in client.get(TAB).text
    for query in ({"q": "rule"}, {"place": "here"}, {"importance": "high"}):
        assert "Clear all" not in client.get(TAB, query).text


def test_more_matches_than_a_request_has_fields_are_one_change(client, post, admin, scope):
    configure(admin, scope, max_memories=2000)
    add_many(admin, scope, 1010)
    ids = " ".join(client.get(f"{TAB}selected/matching/").json())
    late = add_memory(admin, scope)
    assert "Archived 1,010 memories" in post("selected/archive/", ids=ids).text
    assert Memory.objects.get(status="active") == late


def test_paths_are_set_for_all_or_none_and_undone(post, admin, scope):
    chosen = [add_memory(admin, scope, paths=["old/"]), add_memory(admin, scope)]
    ids = " ".join(memory.pk.hex for memory in chosen)

    def stored():
        return [Memory.objects.get(pk=memory.pk).paths for memory in chosen]

    assert "Their paths differ now" in post("selected/paths/", ids=ids).text
    for refused in ("../up", fake_token()):
        assert post("selected/paths/", ids=ids, paths=refused).status_code == 400
    assert stored() == [["old/"], []]
    reply = post("selected/paths/", ids=ids, paths="web/\n*.vue")
    assert stored() == [["web/", "*.vue"]] * 2
    assert "Nothing changed" in post("selected/paths/", ids=ids, paths="web/\n*.vue").text
    post(reply.context["undo_url"])
    assert stored() == [["old/"], []]


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ("archived", "It has been archived, so agents do not get it"),
        ("deleted", "is in the trash"),
        ("erased", "has been erased"),
        ("moved", "is now in the project"),
        ("shared", "is now the organization’s memory"),
    ],
)
def test_saving_an_edit_says_what_happened_meanwhile(
    client, post, admin, member, scope, org_scope, event, said
):
    memory = add_memory(admin, scope)
    if event in ("moved", "shared"):
        editing.move(admin, [memory], new_scope(admin) if event == "moved" else org_scope)
    else:
        {"archived": editing.archive, "deleted": editing.delete, "erased": erasing.erase}[event](
            admin, [memory]
        )
    client.force_login(member.user)
    text = strip_tags(post(f"memories/{memory.pk.hex}/edit/", **FORM).text)
    assert said in text
    assert memory.short_id not in text
    assert Memory.objects.filter(content="My text").exists() == (event == "archived")


def drawn(text):
    return Template("{{ text|formatted }}").render(Context({"text": text}))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Never** do it", "<strong>Never</strong> do it"),
        ("- **Use `a/**`:** now", "<strong>Use <code>a/**</code>:</strong> now"),
        ("**a <script>**", "<strong>a &lt;script&gt;</strong>"),
        ("| A | B |\n|---|--:|\n| <i> | `x` |", "<td>&lt;i&gt;</td>\n<td><code>x</code></td>"),
        ("```\n**a** <b>\n```", "<code>**a** &lt;b&gt;</code>"),
    ],
)
def test_bold_tables_and_fences_are_drawn(text, html):
    assert html in drawn(text)


@pytest.mark.parametrize(
    "text",
    [
        "2**3**4 and 2*3*4",
        "**/tests/** and **/*.py, src/**",
        "f(**a, **b) in __init__.py",
        "| A |\n|---|\n| shown | also shown |",
        "| A | B |\n|---|---|\n|| shown | also shown |",
        "**![x](https://example.com/x.png)",
    ],
)
def test_what_only_looks_like_markup_is_shown_as_typed(text):
    assert strip_tags(drawn(text)) == text


@pytest.mark.parametrize(
    ("title", "html"),
    [
        ("Run `make <x>` or `just`", "Run <code>make &lt;x&gt;</code> or <code>just</code>"),
        ("Quote ``a`b``", "Quote <code>a`b</code>"),
        ("A lone ` and **stars**", "A lone ` and **stars**"),
    ],
)
def test_a_title_shows_its_code_without_the_backticks(client, admin, scope, title, html):
    memory = add_memory(admin, scope, title=title)
    for page in ("", "activity/", f"memories/{memory.pk.hex}/"):
        assert f">{html}<" in client.get(TAB + page).text
