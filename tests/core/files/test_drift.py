import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.files.drift import Drift, RepoMap

GONE = [("route", "/login/"), ("route", "/users/<int:id>"), ("route", "/<slug>"), ("route", "/teams/mine")]


def repo(name, routes=(), gone=()):
    data = {"routes": [{"path": path} for path in routes], "models": [], "components": []}
    vanished = [
        {"kind": kind, "name": n, "file": "a.py", "version": 2, "resembles": None} for kind, n in gone
    ]
    return RepoMap(name, data, vanished)


DRIFT = Drift([repo("web", ["/users/me", "/teams/:id", "/auth/login"], [*GONE, ("model", "Invoice")])])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Login is at /login.", ["/login/"]),
        ("Open `/login?next=/x` or (/login)", ["/login/"]),
        ("See [it](https://staging.example.com/login)", ["/login/"]),
        ("localhost:8000/login", ["/login/"]),
        ("登录页在/login上", ["/login/"]),
        ("GET /users/42", ["/users/<int:id>"]),
        ("GET /users/{id}", ["/users/<int:id>"]),
        ("/teams/mine lists them", ["/teams/mine"]),
        ("Each Invoice has lines", ["Invoice"]),
        ("/users/me, /teams/7, /auth/login, src/login, /tmp, /login-help, an invoice, InvoiceLine", []),
    ],
)
def test_what_a_text_names(text, names):
    assert [mention.name for mention in DRIFT.mentions(text)] == names


def test_a_route_that_moved_to_another_repository_is_not_gone():
    assert Drift([repo("old", gone=GONE), repo("new", ["/login"])]).mentions("/login") == []


@given(st.lists(st.sampled_from(["/", "login", "users", "42", " ", "<", ">", "(", ")", ".", "{", "Invoice"])))
def test_a_mention_stands_in_its_text(parts):
    text = "".join(parts)
    assert all(mention.written in text for mention in DRIFT.mentions(text))
