import pytest

from tests.api.client import Api, ok, refused
from tests.factories import make_token


def test_projects_are_made_listed_and_configured(api, admin, project):
    made = ok(api.post("/projects", {"name": "Back office", "url": None}), 201)["project"]
    listed = {
        "id": made["id"],
        "shortId": "back-office",
        "name": "Back office",
        "url": None,
        "projectType": "web",
    }
    assert ok(api.get("/projects"))["projects"][0] == listed
    changes = {"name": "Office", "maxMemories": 50, "holdLearned": True, "url": "https://example.com"}
    assert made["language"] == "english"
    changes["language"] = "german"
    assert ok(api.patch("/projects/back-office", changes))["project"] == made | changes
    assert ok(api.get(f"/projects/{made['id']}"))["project"] == made | changes

    narrow = Api(make_token(admin, "write", project))
    assert [found["shortId"] for found in ok(narrow.get("/projects"))["projects"]] == ["shop"]
    refused(narrow.post("/projects", {"name": "Other"}), 403, "forbidden")
    refused(narrow.patch("/projects/shop", {"name": "Other"}), 403, "forbidden")
    refused(narrow.get("/projects/back-office"), 404, "not_found")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("maxMemories", 5),
        ("maxMemories", 10**400),
        ("maxMemories", "50"),
        ("maxMemories", True),
        ("briefingBudget", 250.5),
        ("reviewAfterDays", 0),
        ("holdLearned", "yes"),
        ("holdLearned", 1),
        ("language", "klingon"),
        ("language", ""),
        ("projectType", ""),
        ("url", "ftp://example.com"),
        ("description", "\ud800"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(api, field, value):
    before = ok(api.get("/projects/shop"))
    reply = api.patch("/projects/shop", {"name": "Other", field: value})
    assert refused(reply, 400, "invalid").startswith(field)
    assert reply.json()["field"] == field
    assert ok(api.get("/projects/shop")) == before
