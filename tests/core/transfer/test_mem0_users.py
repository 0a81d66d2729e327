"""In mem0 a memory is private to its user, so an import takes one user's at a time."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.common.refusals import Invalid
from memory.core.transfer.importing.imports import ImportRequest, run_import
from memory.formats.imports.sources import Upload
from tests.api.client import Api, ok, refused
from tests.core.transfer.helpers import bring
from tests.factories import make_token

RECORDS = [
    {"memory": "Likes tea", "user_id": "alice"},
    {"memory": "Is on sick leave", "userId": "bob"},
    {"memory": "The shop opens at nine"},
]


def titles(scope):
    return sorted(scope.memories.values_list("title", flat=True))


@pytest.mark.parametrize(("user", "cause"), [("", "2 users: alice, bob"), ("carol", "users are: alice, bob")])
def test_several_users_are_refused_until_one_of_them_is_chosen(admin, scope, user, cause):
    with pytest.raises(Invalid, match=cause):
        bring(admin, scope, RECORDS, user=user)
    assert titles(scope) == []


def test_only_the_chosen_user_comes_in_and_another_can_follow(admin, scope):
    for created in (2, 0):
        assert len(bring(admin, scope, RECORDS, user="alice").created) == created
    assert titles(scope) == ["The shop opens at nine", "alice: Likes tea"]
    bring(admin, scope, RECORDS, user="bob")
    assert titles(scope) == ["The shop opens at nine", "alice: Likes tea", "bob: Is on sick leave"]


def test_users_count_across_the_files_of_an_import(admin, scope):
    uploads = [Upload(f"{n}.json", json.dumps(record).encode()) for n, record in enumerate(RECORDS[:2])]
    with pytest.raises(Invalid, match="choose one user"):
        run_import(admin, scope, ImportRequest(uploads))
    run_import(admin, scope, ImportRequest(uploads, user="bob"))
    assert titles(scope) == ["bob: Is on sick leave"]


def test_rest_takes_the_user(admin, scope):
    def send(**options):
        file = SimpleUploadedFile("mem0.json", json.dumps(RECORDS).encode())
        return Api(make_token(admin)).client.post("/api/v1/projects/shop/import", {"file": file, **options})

    assert "choose one user" in refused(send(), 400, "choose_user")
    assert ok(send(user="alice"))["created"] == 2
