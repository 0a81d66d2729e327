import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common import code_maps
from memory.common.code_maps import route_key, vanished_after


def a_map(routes=(), models=None, components=()):
    return {
        "routes": [{"path": path, "file": "urls.py"} for path in routes],
        "models": [{"name": name, "fields": f, "file": "models.py"} for name, f in (models or {}).items()],
        "components": [{"name": name, "file": "ui.tsx"} for name in components],
    }


def history(*maps):
    vanished = []
    for version in range(1, len(maps)):
        vanished = vanished_after(vanished, maps[version - 1], maps[version], version + 1)
    return [(entry["kind"], entry["name"], entry["resembles"]) for entry in vanished]


@pytest.mark.parametrize(
    "parameter",
    [
        *[
            "<int:pk>",
            ":id",
            ":id?",
            r":id(\d+)",
            "{id}",
            "{id:[0-9]{3}}",
            "[id]",
            "[[...slug]]",
            "*",
            "*rest",
        ],
        *["(?P<pk>[^/.]+)", r"(?P<pk>(a|b)\))", r"(\d+)"],
    ],
)
def test_every_way_to_write_a_parameter_is_one_route(parameter):
    assert route_key(f"/users/{parameter}/posts/") == route_key(f"^users/{parameter}/posts/?$")
    assert route_key(f"/users/{parameter}/posts") == "/users/{}/posts"


def test_literal_parts_still_tell_routes_apart():
    paths = ["/", "/users", "/users/me", "/users/:id", "/users:list", "/users:find", "/a(b", "/a(c"]
    assert len(set(map(route_key, paths))) == len(paths)
    assert route_key(r"^robots\.txt$") == "/robots.txt"


def test_what_vanished_is_paired_only_with_what_is_new_and_alike():
    before = a_map(["/login", "/u/:id", "/logins", "/cart"], {"User": ["id", "email"]}, ["NavBar", "Footer"])
    after = a_map(["/auth/login", "/u/{pk}/", "/logins"], {"Account": ["email", "id"]}, ["TopNavBar"])
    assert history(before, after) == [
        ("route", "/login", "/auth/login"),
        ("route", "/cart", None),
        ("model", "User", "Account"),
        ("component", "NavBar", "TopNavBar"),
        ("component", "Footer", None),
    ]


def test_an_entry_stays_until_its_name_returns():
    first, second = a_map(["/order/:id"]), a_map(["/orders/:id"])
    assert history(first, second, second) == [("route", "/order/:id", "/orders/:id")]
    assert history(first, second, a_map()) == [("route", "/orders/:id", None), ("route", "/order/:id", None)]
    assert history(first, second, a_map(["/order/[id]", "/orders/:id"])) == []


def test_the_oldest_are_forgotten(monkeypatch):
    monkeypatch.setattr(code_maps, "VANISHED_PER_MAP", 2)
    maps = [a_map(components=names) for names in ("ABC", "BC", "C", "")]
    assert [name for _, name, _ in history(*maps)] == ["C", "B"]


@given(st.lists(st.lists(st.text("/a:{}(<>)\\", max_size=5), max_size=4), min_size=1, max_size=5))
def test_the_list_is_all_that_was_ever_there_less_what_is(uploads):
    ever = {route_key(path) for paths in uploads for path in paths}
    listed = [route_key(name) for _, name, _ in history(*map(a_map, uploads))]
    assert sorted(listed) == sorted(ever - set(map(route_key, uploads[-1])))
