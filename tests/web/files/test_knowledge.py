import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.common.code_maps import MapData
from memory.core.files.code_maps import delete_map, list_maps, put_map
from memory.core.files.documents import upload_document
from memory.core.files.knowledge import delete_file, get_file, list_files, write_file
from memory.models import CodeMap
from tests.factories import add_memory
from tests.review_items import upload_routes

TAB = "/o/acme/p/shop/knowledge/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def undo(client, reply):
    client.post(re.search(r'hx-post="([^"]+/undo/[^"]+)"', reply.text)[1], headers=HTMX)


def test_each_group_has_its_own_empty_state(client):
    text = client.get(TAB).text
    for words in (
        "Nothing yet",
        "No files yet",
        "No map yet",
        "No documents",
        "has overflowed",
        "saved or approved",
    ):
        assert words in text


@pytest.mark.parametrize("count", [2, 25])
@pytest.mark.parametrize(
    ("page", "queries"), [("", 13), ("?q=basket", 11), ("file/api.md", 12), ("history/api.md", 15)]
)
def test_queries_do_not_grow(client, member, scope, django_assert_num_queries, count, page, queries):
    for number in range(count):
        write_file(member, scope, "api.md", content=f"basket {number}")
        for path in (f"imported/d{number}.md", f"notes/n{number}.md"):
            write_file(member, scope, path, content="basket")
        delete_file(member, scope, path)
    client.get(TAB + page)
    with django_assert_num_queries(queries):
        assert client.get(TAB + page).status_code == 200


def test_search_links_each_hit_to_its_place_and_pages(client, admin, scope, org_scope):
    write_file(admin, org_scope, "rules.md", content="# One\na\n# Two\nMind the <b>basket")
    add_memory(admin, scope, title="Basket timeout")
    reply = client.get(TAB, {"q": "basket"}, headers=HTMX)
    assert reply["HX-Replace-Url"] == f"{TAB}?q=basket"
    assert "<mark>Basket</mark> timeout" in reply.text
    assert "&lt;b&gt;<mark>basket</mark>" in reply.text
    assert "/o/acme/knowledge/file/rules.md?line=4" in reply.text
    assert '"marked">Two' in client.get("/o/acme/knowledge/file/rules.md?line=3").text
    write_file(admin, scope, "api.md", content="# Part\nbasket\n" * 20)
    assert "Page 2 of 2" in client.get(TAB, {"q": "basket", "page": 99}).text
    assert "Nothing matches" in client.get(TAB, {"q": "\0zebra"}).text


def test_search_shows_the_excerpt_the_paths_and_the_spelling(client, admin, scope):
    add_memory(admin, scope, content=f"{'Orders ship. ' * 60}Call pickCourierRate.", paths=["<a>/**"])
    page = client.get(TAB, {"q": "courrier"}).text
    assert "… Call pick<mark>Courier</mark>Rate." in page
    assert "“courier” was searched" in page
    assert "<code>&lt;a&gt;/**</code>" in page


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("file/api.md?line=x", 400),
        ("file/api.md?line=" + "9" * 50, 400),
        ("file/api.md?line=99", 200),
        ("file/notes/%00.md", 404),
        ("file/notes/../api.md", 400),
        ("history/api.md?version=7", 404),
        ("edit/other.txt", 400),
        ("edit/archive/api-2026-01-01.md", 302),
        ("download/ui.md", 404),
        ("erase/api.md", 403),
        ("delete-map/none/", 404),
    ],
)
def test_odd_addresses_get_an_answer(client, member, scope, page, status):
    write_file(member, scope, "api.md", content="a")
    assert client.get(TAB + page).status_code == status


def test_an_outsider_reaches_nothing(client, member, scope, outsider):
    write_file(member, scope, "api.md", content="a")
    client.force_login(outsider.user)
    for page in ("", "new/", *(f"{verb}/api.md" for verb in ("file", "download", "edit", "history"))):
        assert client.get(TAB + page).status_code == 404
    for verb in ("edit", "delete", "restore", "erase", "rules-source", "restore-version/1"):
        assert client.post(f"{TAB}{verb}/api.md").status_code == 404


def test_a_download_is_an_attachment(client, member, scope):
    write_file(member, scope, "notes/数据.md", content="<b>数")
    reply = client.get(f"{TAB}download/notes/数据.md")
    assert reply.text == "<b>数"
    assert reply["Content-Disposition"] == "attachment; filename*=utf-8''%E6%95%B0%E6%8D%AE.md"
    assert reply["X-Content-Type-Options"] == "nosniff"


def test_a_new_file_is_named_and_a_refusal_keeps_what_was_typed(client):
    assert client.post(f"{TAB}new/", {"name": "sign in.md"}).url == f"{TAB}edit/notes/sign-in.md"
    assert client.post(f"{TAB}new/", {"name": "api"}).url == f"{TAB}edit/api.md"
    assert 'value="../a"' in client.post(f"{TAB}new/", {"name": "../a"}).text
    reply = client.post(f"{TAB}edit/ui.md", {"content": "数" * 30_000, "version": 0})
    assert reply.status_code == 413
    assert "数" * 30_000 in reply.text


def test_a_document_at_its_limit_can_be_saved(client, member, scope):
    content = SimpleUploadedFile("content", b"word \n" * 349_525)
    assert client.post(f"{TAB}edit/imported/a.md", {"content": content, "version": 0}).status_code == 200
    assert "Lines 1 to 2,000 of 349,525" in client.get(f"{TAB}file/imported/a.md").text


def test_only_an_admin_restores_the_organizations_instructions(client, admin, org_scope):
    for content in ("first", "second"):
        write_file(admin, org_scope, "rules.md", content=content)
    history, restore = (f"/o/acme/knowledge/{verb}/rules.md" for verb in ("history", "restore-version/1"))
    assert history in client.get("/o/acme/instructions/").text
    assert '"diff-mark">second' in client.get(history).text
    assert restore not in client.get(history, {"version": 1}).text
    assert client.post(restore).status_code == 403
    client.force_login(admin.user)
    reply = client.post(restore, headers=HTMX)
    assert get_file(admin, org_scope, "rules.md").content == "first"
    undo(client, reply)
    assert get_file(admin, org_scope, "rules.md").content == "second"


def test_an_admin_erases_a_trashed_file_after_a_warning(client, admin, scope):
    upload_document(admin, scope, "spec.txt", b"text")
    client.post(f"{TAB}delete/imported/spec.md")
    assert "Erase" not in client.get(TAB).text
    assert client.post(f"{TAB}erase/imported/spec.md").status_code == 403
    client.force_login(admin.user)
    assert "backups" in client.get(f"{TAB}erase/imported/spec.md").text
    client.post(f"{TAB}erase/imported/spec.md")
    assert not scope.files.exists()


def test_a_code_map_is_deleted_whole(client, member, scope):
    put_map(member, scope, "shop", MapData(routes=[], models=[], components=[], warnings=[]))
    assert f"{TAB}delete-map/shop/" in client.get(TAB).text
    assert "Undo brings back" in client.get(f"{TAB}delete-map/shop/").text
    page = client.post(f"{TAB}delete-map/shop/", follow=True).text
    assert ">Undo</button>" in page
    assert "carryover map . --base-url http://testserver --project shop" in page
    assert list_maps(member, scope) == list_files(member, scope) == []


def test_an_upload_without_a_file_is_refused(client):
    assert client.post(f"{TAB}upload/").status_code == 400


def test_a_code_map_is_erased_whole_and_never_page_by_page(client, admin, scope):
    upload_routes(admin, scope, "/old")
    undo_me = delete_map(admin, scope, "web")
    upload_routes(admin, scope, "/cart")
    client.force_login(admin.user)
    assert "Erase this whole code map" in client.get(f"{TAB}erase/code/web/auth.md").text
    assert "all its pages are erased" in client.post(f"{TAB}erase/code/web/auth.md", follow=True).text
    client.post(f"/o/acme/p/shop/undo/{undo_me}/")
    assert (scope.files.filter(path__startswith="code/").count(), CodeMap.with_trash.count()) == (0, 0)
    assert "Erased 4 files" in client.get("/o/acme/p/shop/activity/").text
