import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from memory.core.briefings import compose
from memory.core.files import write_file
from memory.core.settings import configure
from tests.factories import add_many, add_memory

URL = "/o/acme/p/shop/briefing/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def test_the_page_holds_the_exact_text_and_a_command(client, member, scope, settings):
    settings.PUBLIC_URL = "https://memory.example.com"
    add_memory(member, scope, title="<script>a</script>")
    page = client.get(URL).text
    assert f">{escape(compose(member, scope).text)}</pre>" in page
    assert "<script>a" not in page
    assert "https://memory.example.com/api/v1/projects/shop/briefing?format=markdown" in page


def test_a_small_budget_lists_what_is_cut_and_left_out(client, member, scope):
    write_file(member, scope, "rules.md", content="Ask first. " * 500)
    add_memory(member, scope, title="Long <b>one", content="word " * 700)
    page = client.get(URL, {"budget": 400}).text
    assert "is cut after" in page
    assert "1 memory or note does not fit" in page
    assert '<span class="row-main">Long &lt;b&gt;one' in page
    assert "&amp;budget=400" in page


@pytest.mark.parametrize(
    ("budget", "cause"), [("199", "from 200"), ("9" * 30, "from 200"), ("x", "whole number")]
)
def test_a_bad_budget_names_its_cause(client, budget, cause):
    reply = client.get(URL, {"budget": budget})
    assert reply.status_code == 400
    assert cause in reply.text


def test_an_outsider_finds_nothing(client, outsider):
    client.force_login(outsider.user)
    assert client.get(URL).status_code == 404


def test_more_memories_take_no_more_queries(client, admin, scope):
    configure(admin, scope, max_memories=1_000)
    counts = []
    for more in (10, 990):
        add_many(admin, scope, more, content="Detail " * 20)
        client.get(URL)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(URL).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
